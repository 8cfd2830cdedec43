package safebrowsing

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"sort"
	"time"
)

// hashList is hashes or prefixes of one width, sorted and end to end: the form that the checksum covers.
type hashList struct {
	width  int
	packed []byte
}

func (l hashList) len() int        { return len(l.packed) / l.width }
func (l hashList) at(i int) []byte { return l.packed[i*l.width : (i+1)*l.width] }

func (l hashList) has(entry []byte) bool {
	if len(l.packed) == 0 {
		return false
	}
	_, found := sort.Find(l.len(), func(i int) int { return bytes.Compare(entry, l.at(i)) })
	return found
}

// merge visits the entries of two lists in order, each once.
func (l hashList) merge(other hashList, visit func(entry []byte, inBoth bool)) {
	for i, j := 0, 0; i < l.len() || j < other.len(); {
		switch {
		case j == other.len() || i < l.len() && bytes.Compare(l.at(i), other.at(j)) < 0:
			visit(l.at(i), false)
			i++
		case i == l.len() || !bytes.Equal(l.at(i), other.at(j)):
			visit(other.at(j), false)
			j++
		default:
			visit(l.at(i), true)
			i, j = i+1, j+1
		}
	}
}

// changedPrefixes returns the prefixes that only one of two lists holds.
func (l hashList) changedPrefixes(other hashList) []int32 {
	var changed []int32
	l.merge(other, func(entry []byte, inBoth bool) {
		if !inBoth {
			changed = append(changed, prefix(entry).indexed())
		}
	})
	return changed
}

// listUpdate is a HashList message.
type listUpdate struct {
	version, checksum []byte
	partial           bool
	additions         hashList
	// removals is ascending positions in the old list, four bytes each.
	removals []byte
	wait     time.Duration
}

func decodeListUpdate(message []byte, list listKind) (listUpdate, error) {
	update := listUpdate{additions: hashList{width: list.width}}
	name, width := "", list.width
	err := eachField(message, func(f field) (err error) {
		switch f.tag {
		case bytesField(1):
			name = string(f.bytes)
		case bytesField(2):
			update.version = f.bytes
		case varintField(3):
			update.partial = f.integer != 0
		case bytesField(4):
			width = 4
			update.additions.packed, err = decodeRice32(f.bytes)
		case bytesField(5):
			update.removals, err = decodeRice32(f.bytes)
		case bytesField(6):
			update.wait, err = decodeDuration(f.bytes)
		case bytesField(7):
			update.checksum = f.bytes
		case bytesField(9):
			width = 8
		case bytesField(10):
			width = 16
		case bytesField(11):
			width = 32
			update.additions.packed, err = decodeRice256(f.bytes)
		}
		if width != list.width {
			return errors.New("its entries are not as long as the list's name says")
		}
		return err
	})
	if err == nil && name != list.name {
		err = errors.New("it is not the list that was asked for")
	}
	return update, err
}

var errOutOfStep = errors.New("the list does not match the server's checksum")

// apply returns the updated list, and leaves the old one as it is.
func (u listUpdate) apply(old hashList) (hashList, error) {
	next := u.additions
	if u.partial {
		kept, err := old.without(u.removals)
		if err != nil {
			return hashList{}, err
		}
		next.packed = make([]byte, 0, len(kept.packed)+len(u.additions.packed))
		kept.merge(u.additions, func(entry []byte, _ bool) { next.packed = append(next.packed, entry...) })
	}
	if len(next.packed) > maxListBytes {
		return hashList{}, errors.New("the list has grown too large")
	}
	if len(u.checksum) == 0 && bytes.Equal(next.packed, old.packed) {
		return old, nil
	}
	if sum := sha256.Sum256(next.packed); !bytes.Equal(sum[:], u.checksum) {
		return hashList{}, errOutOfStep
	}
	return next, nil
}

func (l hashList) without(positions []byte) (hashList, error) {
	kept, from := make([]byte, 0, len(l.packed)), 0
	for ; len(positions) > 0; positions = positions[4:] {
		position := int(binary.BigEndian.Uint32(positions))
		if position < from || position >= l.len() {
			return hashList{}, errOutOfStep
		}
		kept, from = append(kept, l.packed[from*l.width:position*l.width]...), position+1
	}
	return hashList{width: l.width, packed: append(kept, l.packed[from*l.width:]...)}, nil
}
