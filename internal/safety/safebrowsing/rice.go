package safebrowsing

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

var (
	errRiceShort    = errors.New("its Rice data ends early")
	errRiceOverflow = errors.New("a Rice-coded value is too large")
)

// riceCode is ascending integers of one width, as a first value and Rice-coded differences.
type riceCode struct {
	// first is in 32-bit words, the most significant first: one for a prefix, eight for a full hash.
	first            []uint32
	parameter, count uint64
	data             []byte
}

func decodeRice32(message []byte) ([]byte, error) {
	code := riceCode{first: make([]uint32, 1)}
	err := eachField(message, func(f field) error {
		switch f.tag {
		case varintField(1):
			if f.integer>>32 != 0 {
				return errRiceOverflow
			}
			code.first[0] = uint32(f.integer)
		case varintField(2):
			code.parameter = f.integer
		case varintField(3):
			code.count = f.integer
		case bytesField(4):
			code.data = f.bytes
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return code.expand()
}

func decodeRice256(message []byte) ([]byte, error) {
	code := riceCode{first: make([]uint32, 8)}
	err := eachField(message, func(f field) error {
		switch f.tag {
		case varintField(1), fixed64Field(2), fixed64Field(3), fixed64Field(4):
			quarter := code.first[2*(f.tag.number-1):]
			quarter[0], quarter[1] = uint32(f.integer>>32), uint32(f.integer)
		case varintField(5):
			code.parameter = f.integer
		case varintField(6):
			code.count = f.integer
		case bytesField(7):
			code.data = f.bytes
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return code.expand()
}

// expand returns the count + 1 values, big-endian and end to end.
func (c riceCode) expand() ([]byte, error) {
	// The parameter's range is such that the quotient always falls within the most significant word.
	topBits := c.parameter - 32*uint64(len(c.first)-1)
	switch {
	case c.count == 0:
	case topBits < 3 || topBits > 30:
		return nil, errors.New("its Rice parameter is out of range")
	case c.count > 8*uint64(len(c.data))/(c.parameter+1):
		return nil, errRiceShort
	case c.count >= maxListBytes/uint64(4*len(c.first)):
		return nil, errors.New("it has too many entries")
	}
	value, reader := c.first, bitReader{data: c.data}
	values := appendWords(make([]byte, 0, (c.count+1)*4*uint64(len(value))), value)
	for range c.count {
		quotient := reader.unary()
		var carry uint32
		for word := len(value) - 1; word > 0; word-- {
			value[word], carry = bits.Add32(value[word], reader.take(32), carry)
		}
		top := uint64(value[0]) + quotient<<topBits + uint64(reader.take(topBits)) + uint64(carry)
		if reader.overran {
			return nil, errRiceShort
		}
		if top>>32 != 0 {
			return nil, errRiceOverflow
		}
		value[0] = uint32(top)
		values = appendWords(values, value)
	}
	return values, nil
}

func appendWords(to []byte, words []uint32) []byte {
	for _, word := range words {
		to = binary.BigEndian.AppendUint32(to, word)
	}
	return to
}

// bitReader reads each byte from its least significant bit. Past the end it yields zeros.
type bitReader struct {
	data         []byte
	buffer, held uint64
	overran      bool
}

// take returns the next count bits, 32 at most.
func (r *bitReader) take(count uint64) uint32 {
	for ; r.held < count; r.held += 8 {
		if len(r.data) == 0 {
			r.overran = true
			return 0
		}
		r.buffer |= uint64(r.data[0]) << r.held
		r.data = r.data[1:]
	}
	taken := uint32(r.buffer & (1<<count - 1))
	r.buffer >>= count
	r.held -= count
	return taken
}

func (r *bitReader) unary() (ones uint64) {
	for r.take(1) == 1 {
		ones++
	}
	return ones
}
