package fakegoogle

import (
	"encoding/binary"
	"math/big"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is protobuf, built field by field.
type message []byte

func (m message) varint(number protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), value)
}

func (m message) fixed64(number protowire.Number, bigEndian []byte) message {
	return protowire.AppendFixed64(protowire.AppendTag(m, number, protowire.Fixed64Type), binary.BigEndian.Uint64(bigEndian))
}

func (m message) bytes(number protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), value)
}

func (m message) duration(number protowire.Number, d time.Duration) message {
	return m.bytes(number, message{}.varint(1, uint64(d/time.Second)).varint(2, uint64(d%time.Second)))
}

// Rice returns the message that codes ascending big-endian values, all of 4 bytes or all of 32.
func Rice(values [][]byte, parameter uint) []byte {
	var data []byte
	written := 0
	write := func(bit uint) {
		if written%8 == 0 {
			data = append(data, 0)
		}
		data[written/8] |= byte(bit << (written % 8))
		written++
	}
	for i, value := range values[1:] {
		delta := new(big.Int).Sub(new(big.Int).SetBytes(value), new(big.Int).SetBytes(values[i]))
		for range new(big.Int).Rsh(delta, parameter).Uint64() {
			write(1)
		}
		write(0)
		for bit := range int(parameter) {
			write(delta.Bit(bit))
		}
	}
	first, count := values[0], uint64(len(values)-1)
	if len(first) == 4 {
		return message{}.varint(1, uint64(binary.BigEndian.Uint32(first))).varint(2, uint64(parameter)).varint(3, count).bytes(4, data)
	}
	return message{}.varint(1, binary.BigEndian.Uint64(first)).fixed64(2, first[8:]).fixed64(3, first[16:]).fixed64(4, first[24:]).
		varint(5, uint64(parameter)).varint(6, count).bytes(7, data)
}
