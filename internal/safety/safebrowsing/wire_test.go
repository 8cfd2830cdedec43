package safebrowsing

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/safety/safebrowsing/fakegoogle"
	"linkward/internal/testenv/sharedfile"
)

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(text)
	require.NoError(t, err)
	return data
}

func TestPublishedExamples(t *testing.T) {
	var examples struct {
		Rice32 struct {
			Cases []struct {
				First     uint32   `json:"first_value"`
				Parameter uint64   `json:"rice_parameter"`
				Count     uint64   `json:"entries_count"`
				Data      string   `json:"encoded_data_hex"`
				Prefixes  []string `json:"prefixes_hex"`
				Checksum  string   `json:"sha256_checksum_hex"`
			}
		}
		Searches struct {
			Cases []struct{ Meaning, Hex string }
		} `json:"search_hashes_response_protobuf"`
	}
	require.NoError(t, json.Unmarshal(sharedfile.Read(t, "cases/safebrowsing-examples.json"), &examples))

	require.NotEmpty(t, examples.Rice32.Cases)
	for _, c := range examples.Rice32.Cases {
		values, err := riceCode{first: []uint32{c.First}, parameter: c.Parameter, count: c.Count, data: unhex(t, c.Data)}.expand()
		require.NoError(t, err)
		assert.Equal(t, strings.Join(c.Prefixes, ""), hex.EncodeToString(values))
		_, err = listUpdate{additions: hashList{4, values}, checksum: unhex(t, c.Checksum)}.apply(hashList{width: 4})
		assert.NoError(t, err)
	}

	want := [][]threat{nil, {{sha256.Sum256([]byte("testsafebrowsing.appspot.com/s/malware.html")), malware}}, nil}
	require.Len(t, examples.Searches.Cases, len(want))
	for i, c := range examples.Searches.Cases {
		answer, err := decodeSearchAnswer(unhex(t, c.Hex))
		require.NoError(t, err)
		assert.Equal(t, searchAnswer{want[i], 300 * time.Second}, answer, c.Meaning)
	}
}

func TestAnIgnoredDetailLeavesTheOthers(t *testing.T) {
	const canary, unknownType, phishing = "120408011001", "12020863", "12020802"
	answer, err := decodeSearchAnswer(unhex(t, "0a300a20"+strings.Repeat("00", 32)+canary+unknownType+phishing+"1200"+"7801"))
	require.NoError(t, err)
	assert.Equal(t, []threat{{kind: socialEngineering}}, answer.threats)
}

func TestRiceEdges(t *testing.T) {
	values, err := decodeRice32(nil)
	require.NoError(t, err)
	assert.Equal(t, make([]byte, 4), values, "an empty message is the single value 0")

	for message, want := range map[string]string{
		"10021801220100":             "parameter",
		"100318ffffffff07220100":     "ends early",
		"100318012201ff":             "ends early",
		"08ffffffff0f10031801220102": "too large",
		"088080808010":               "too large",
		"2205":                       "not valid protobuf",
	} {
		_, err := decodeRice32(unhex(t, message))
		assert.ErrorContains(t, err, want, message)
	}
}

func TestRemovalsOutsideTheListAreRefused(t *testing.T) {
	for _, positions := range []string{"00000002", "0000000000000000"} {
		_, err := hashList{4, unhex(t, "0000000100000002")}.without(unhex(t, positions))
		assert.ErrorIs(t, err, errOutOfStep)
	}
}

// FuzzRice decodes its input, and also codes hashes made from it with the fake server's separate arithmetic.
func FuzzRice(f *testing.F) {
	f.Add(unhex(f, "0801101e180222097400d2971bed497400"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for width, decode := range map[int]func([]byte) ([]byte, error){4: decodeRice32, 32: decodeRice256} {
			if values, err := decode(data); err == nil {
				require.True(t, slices.IsSortedFunc(slices.Collect(slices.Chunk(values, width)), bytes.Compare))
				require.LessOrEqual(t, len(values), width+8*len(data))
			}
			values := [][]byte{make([]byte, width), bytes.Repeat([]byte{0xff}, width)}
			for i := range min(len(data), 20) {
				hash := sha256.Sum256(data[i:])
				values = append(values, hash[:width])
			}
			slices.SortFunc(values, bytes.Compare)
			decoded, err := decode(fakegoogle.Rice(values, uint(8*width-2-len(data)%8)))
			require.NoError(t, err)
			require.Equal(t, bytes.Join(values, nil), decoded)
		}
	})
}

func FuzzProtobuf(f *testing.F) {
	f.Add(unhex(f, "0a260a20"+strings.Repeat("5b", 32)+"12020801120308ac02"))
	f.Add(unhex(f, "0a0573652d34621801220208052a0032020801"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if answer, err := decodeSearchAnswer(data); err == nil {
			require.True(t, answer.cacheFor >= 0 && answer.cacheFor <= longestDuration)
			for _, found := range answer.threats {
				require.NotEmpty(t, found.kind.String())
			}
		}
		if update, err := decodeListUpdate(data, listKinds()[0]); err == nil {
			old := hashList{4, []byte("aaaabbbbcccc")}
			next, err := update.apply(old)
			sum := sha256.Sum256(next.packed)
			require.True(t, err != nil || bytes.Equal(next.packed, old.packed) || bytes.Equal(sum[:], update.checksum))
		}
	})
}
