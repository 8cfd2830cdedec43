package fakegoogle

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// entries returns a list as it is now, sorted.
func (s *Server) entries(name string) (entries [][]byte, exists bool) {
	threats := map[string]Threat{"mw-4b": Malware, "se-4b": Phishing, "uws-4b": UnwantedSoftware, "uwsa-4b": UnwantedSoftware, "pha-4b": HarmfulApp}
	threat, exists := threats[name]
	for hash, l := range s.listed {
		if l.threat == threat {
			entries = append(entries, hash[:4])
		}
	}
	if name == "gc-32b" {
		entries, exists = slices.Clone(s.likelySafe), true
	}
	slices.SortFunc(entries, bytes.Compare)
	return slices.CompactFunc(entries, bytes.Equal), exists
}

// hashList answers with the changes since a version that it gave out, and otherwise with the whole list.
func (s *Server) hashList(request *url.URL) (answer message, status int) {
	name := strings.TrimPrefix(request.Path, "/v5/hashList/")
	entries, exists := s.entries(name)
	if !exists || s.noLists {
		return nil, http.StatusNotFound
	}
	since, err := base64.StdEncoding.DecodeString(request.Query().Get("version"))
	if err != nil {
		return nil, http.StatusBadRequest
	}
	old, partial := s.versions[string(since)]
	checksum := sha256.Sum256(bytes.Join(entries, nil))
	version := fmt.Sprintf("%s\xfb\xff%x", name, checksum[:8])
	s.versions[version] = entries

	answer = answer.bytes(1, []byte(name)).bytes(2, []byte(version))
	if partial {
		answer = answer.varint(3, 1)
	}
	if s.wait > 0 {
		answer = answer.duration(6, s.wait)
	}
	if version == string(since) {
		return answer, http.StatusOK
	}
	if s.badChecksums > 0 {
		s.badChecksums--
		checksum[0]++
	}
	return append(answer, changes(old, entries)...).bytes(7, checksum[:]), http.StatusOK
}

func changes(old, current [][]byte) (fields message) {
	var removals, additions [][]byte
	for position, entry := range old {
		if _, kept := slices.BinarySearchFunc(current, entry, bytes.Compare); !kept {
			removals = append(removals, binary.BigEndian.AppendUint32(nil, uint32(position)))
		}
	}
	for _, entry := range current {
		if _, had := slices.BinarySearchFunc(old, entry, bytes.Compare); !had {
			additions = append(additions, entry)
		}
	}
	if len(removals) > 0 {
		fields = fields.bytes(5, Rice(removals, 3))
	}
	switch {
	case len(additions) == 0:
		return fields
	case len(additions[0]) == 4:
		return fields.bytes(4, Rice(additions, 28))
	default:
		return fields.bytes(11, Rice(additions, 252))
	}
}
