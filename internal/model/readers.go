package model

import "strings"

const (
	suffixBits    = 16
	readingInputs = 23
	inputCount    = readingInputs + shapeInputs
)

// inputs is all that the networks know of a URL.
type inputs [inputCount]float32

// readers are the models that read a URL's text.
type readers struct {
	Linear  linear
	Letters letters
	// Suffixes holds the weight of the honest and of the phishing rows under each hashed suffix.
	Suffixes [1 << suffixBits][2]float32
}

func (r *readers) fit(rows []*row) {
	r.Linear.fit(rows)
	r.Letters.fit(rows)
	for _, row := range rows {
		if !row.invented {
			r.Suffixes[top(hash(row.suffix), suffixBits)][int(row.target())] += row.weight
		}
	}
}

func (r *readers) read(s *sample) inputs {
	name, subdomain, rest := r.Linear.sum(s.grams[inName]), r.Linear.sum(s.grams[inSubdomain]), r.Linear.sum(s.grams[inRest])
	nameHigh, nameLow := r.Linear.peaks(s.grams[inName])
	subdomainHigh, subdomainLow := r.Linear.peaks(s.grams[inSubdomain])
	restHigh, restLow := r.Linear.peaks(s.grams[inRest])
	nameMean, nameWorst, nameExcess := r.Letters.surprise(s.name)
	subdomainMean, subdomainWorst, subdomainExcess := r.Letters.surprise(s.subdomain)
	path, _, _ := strings.Cut(s.rest, "?")
	pathMean, pathWorst, pathExcess := r.Letters.surprise(path)
	suffix := r.Suffixes[top(hash(s.suffix), suffixBits)]
	honest, phish := log1p(suffix[0]/2), log1p(suffix[1]/2)

	readings := [readingInputs]float32{
		name, subdomain, rest, name + subdomain, max(name, subdomain, rest),
		nameHigh, nameLow, subdomainHigh, subdomainLow, restHigh, restLow,
		nameMean, nameWorst, nameExcess, subdomainMean, subdomainWorst, subdomainExcess, pathMean, pathWorst, pathExcess,
		honest, phish - honest, max(phish-honest, 0),
	}
	var in inputs
	copy(in[:], readings[:])
	copy(in[readingInputs:], s.shape[:])
	return in
}
