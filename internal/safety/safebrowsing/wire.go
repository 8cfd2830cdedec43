package safebrowsing

import (
	"errors"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

var errDamaged = errors.New("it is not valid protobuf")

// tag is a field's number and wire type. As in generated code, a field of an unexpected type is unknown.
type tag struct {
	number protowire.Number
	kind   protowire.Type
}

func varintField(number protowire.Number) tag  { return tag{number, protowire.VarintType} }
func fixed64Field(number protowire.Number) tag { return tag{number, protowire.Fixed64Type} }
func bytesField(number protowire.Number) tag   { return tag{number, protowire.BytesType} }

// field is one value of a message. Its bytes share the message's memory.
type field struct {
	tag     tag
	integer uint64
	bytes   []byte
}

// eachField visits a message's fields in order, and stops at the first error.
func eachField(message []byte, visit func(field) error) error {
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeTag(message)
		if length < 0 {
			return errDamaged
		}
		message = message[length:]
		f := field{tag: tag{number, kind}}
		switch kind {
		case protowire.VarintType:
			f.integer, length = protowire.ConsumeVarint(message)
		case protowire.Fixed64Type:
			f.integer, length = protowire.ConsumeFixed64(message)
		case protowire.BytesType:
			f.bytes, length = protowire.ConsumeBytes(message)
		default:
			length = protowire.ConsumeFieldValue(number, kind, message)
		}
		if length < 0 {
			return errDamaged
		}
		message = message[length:]
		if err := visit(f); err != nil {
			return err
		}
	}
	return nil
}

// longestDuration caps what a server may ask for, whether to cache or to wait.
const longestDuration = 24 * time.Hour

func decodeDuration(message []byte) (time.Duration, error) {
	var seconds, nanos uint64
	err := eachField(message, func(f field) error {
		switch f.tag {
		case varintField(1):
			seconds = f.integer
		case varintField(2):
			nanos = f.integer
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	if seconds >= 1<<63 || nanos >= uint64(time.Second) {
		return 0, errors.New("a duration is negative or out of range")
	}
	if seconds >= uint64(longestDuration/time.Second) {
		return longestDuration, nil
	}
	return time.Duration(seconds)*time.Second + time.Duration(nanos), nil
}
