package model

const gramBits = 19

// The parts of a URL whose n-grams are weighed apart.
const (
	inName = iota
	inSubdomain
	inRest
	gramParts
)

// grams holds, for each part, the slots of its hashed character n-grams and words.
type grams [gramParts][]uint32

func gramsOf(s *sample) grams {
	// A word means the same in a name as in a subdomain, so the two share their slots.
	host, rest := hash("host"), hash("rest")
	all := make([]uint32, 0, 5*(len(s.name)+len(s.subdomain)+len(s.rest)))
	all = appendGrams(all, host, s.name, 2, 5)
	name := len(all)
	all = appendGrams(all, host, s.subdomain, 3, 5)
	subdomain := len(all)
	all = appendGrams(all, rest, s.rest, 3, 5)
	return grams{all[:name], all[name:subdomain], all[subdomain:]}
}

// appendGrams treats all digits as one, since a campaign's numbers never come back.
func appendGrams(slots []uint32, seed uint64, text string, shortest, longest int) []uint32 {
	if text == "" {
		return slots
	}
	marked := append(append(append(make([]byte, 0, 160), '.'), text...), '.')
	for i, c := range marked {
		if isDigit(c) {
			marked[i] = '0'
		}
	}
	word, letters := ^seed, 0
	for start, first := range marked {
		h := seed
		for n, c := range marked[start:min(start+longest, len(marked))] {
			if h = mix(h, c); n+1 >= shortest {
				slots = append(slots, top(h, gramBits))
			}
		}
		if isLetter(first) {
			word, letters = mix(word, first), letters+1
			continue
		}
		if letters > 1 {
			slots = append(slots, top(word, gramBits))
		}
		word, letters = ^seed, 0
	}
	return slots
}
