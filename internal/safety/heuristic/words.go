package heuristic

import "strings"

type set map[string]bool

func setOf(words string) set {
	all := set{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// The weights of bait.
const (
	mild   = 1
	strong = 2
)

var (
	// credentialWords ask for a sign-in, in several languages.
	credentialWords = setOf(`login logon signin verify verification validate validation webscr webmail password passwd
		myaccount authenticate unlock billing confirm anmelden connexion acesso verificar verifica`)

	// strongBait threatens an account or asks for it. Honest sites seldom put it in their names.
	strongBait = setOf(`login logins logon signin loggin logiin verify verified verification verif verifica verificar verificacion
		verificacao verifikasi verifizierung validate webmail suspended suspension restricted restriction violation appeal
		unlock reactivate rectify recover refund rebate redelivery reschedule unpaid giveaway airdrop anmelden
		aktualisierung connexion authentification remboursement reembolso desbloqueio resgate regularize recadastro
		atualizacao actualizar seguridad securite sicherheit sicurezza weryfikacja pemulihan pemblokiran aktifkan hadiah`)

	// mildBait is as common in honest names, and counts only with more.
	mildBait = setOf(`account accounts secure security secured support help helpdesk service services update confirm auth sso
		billing payment pay invoice wallet claim claims reward rewards bonus gift prize promo alert alerts notice
		customer client official portal access recovery restore review case center centre policy copyright badge
		business request track tracking parcel package delivery toll tolls tax online mail bank banking connect
		dapp dapps sync validation password manage user member konto kunden compte colis suivi cuenta cliente clientes
		soporte suporte conta acesso fatura pagamento rastreio entrega seguro accesso resmi bantuan layanan clone`)

	// abusedEndings cost next to nothing, and phishing buys them in bulk. cheapEndings have many honest sites too.
	abusedEndings = setOf(`top xin vip icu cfd sbs cyou click bond buzz rest monster mom lat cam quest pw tk ml ga cf gq
		win bid loan autos boats hair skin`)
	cheapEndings = setOf(`shop lol cc work ink live online site store help support info xyz club life world fun beauty pro
		my.id biz.id web.id`)

	// subjectHosts name a subdomain after the company or project that it serves or describes.
	subjectHosts = setOf(`zendesk.com freshdesk.com service-now.com myworkdayjobs.com salesforce.com force.com atlassian.net
		slack.com statuspage.io auth0.com onelogin.com fandom.com stackexchange.com readthedocs.io js.org
		custhelp.com mediaroom.com wikipedia.org miraheze.org softonic.com`)

	// nearWords are everyday words and names that happen to be one slip from a protected name.
	nearWords = setOf(`applied apples cloud goggle goggles googol trevor tremor papal payal payday twister twitcher telegraf
		telegraph amazing amazone horizon postal posting correio kleinanzeige marketplaats mercado`)

	// serviceOwn are the subdomains that a hosting service keeps for itself.
	serviceOwn = setOf(`account accounts login signin auth secure support help my app dashboard`)

	// plainSignIn are the credential words that any application has in its paths.
	plainSignIn = setOf(`login logon signin anmelden connexion acesso billing password confirm myaccount`)

	shorteners = setOf(`bit.ly bit.do j.mp tinyurl.com t.co t.ly goo.gl is.gd v.gd ow.ly buff.ly rb.gy cutt.ly rebrand.ly
		shorturl.at tiny.cc s.id qrco.de lnkd.in clck.ru u.to x.gd urlz.fr surl.li goo.su shorte.st adf.ly ouo.io`)

	programEndings = setOf(`.exe .msi .msix .appx .scr .pif .cpl .bat .cmd .ps1 .vbs .vbe .jse .wsf .hta .lnk .jar .apk .xapk
		.dmg .pkg .deb .rpm .appimage`)
)

type bait struct {
	word   string
	weight int
}

// baitByStart finds bait by its first three letters.
var baitByStart = func() map[string][]bait {
	index := map[string][]bait{}
	for weight, words := range map[int]set{mild: mildBait, strong: strongBait} {
		for word := range words {
			index[word[:3]] = append(index[word[:3]], bait{word, weight})
		}
	}
	return index
}()

// baitAt returns the longest bait with which text begins.
func baitAt(text string) (longest bait) {
	for _, b := range baitByStart[text[:min(len(text), 3)]] {
		if len(b.word) > len(longest.word) && strings.HasPrefix(text, b.word) {
			longest = b
		}
	}
	return longest
}

// lure is the bait in a host.
type lure struct {
	weight   int
	heaviest bait
}

// lureOf weighs the bait in text. A word counts if it starts or ends a run of letters, or follows other bait,
// so that "blogindex" holds no login.
func lureOf(text string) (found lure) {
	for word := range strings.FieldsFuncSeq(text, isNoLetter) {
		for i, edge := 0, 0; i < len(word); i++ {
			b := baitAt(word[i:])
			end := i + len(b.word)
			fits := i == edge || end == len(word) || len(b.word) >= 8
			if len(b.word) <= 4 {
				fits = i == edge && (end == len(word) || baitAt(word[end:]).word != "")
			}
			if b.word == "" || !fits {
				continue
			}
			if found.weight += b.weight; b.weight > found.heaviest.weight {
				found.heaviest = b
			}
			i, edge = end-1, end
		}
	}
	return found
}

func isNoLetter(r rune) bool { return r < 'a' || r > 'z' }

func isSeparator(r rune) bool { return r == '-' || r == '.' || r == '_' }

// isProse reports whether a segment of a path reads as a title.
func isProse(segment string) bool {
	words := 0
	for range strings.FieldsFuncSeq(segment, func(r rune) bool { return r == '-' || r == '_' || r == ' ' || r == '+' }) {
		words++
	}
	return words > 3
}

// credentialWord returns the first word in a path that asks for a sign-in, titles apart.
func credentialWord(page string) string {
	for segment := range strings.SplitSeq(page, "/") {
		if isProse(segment) {
			continue
		}
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(segment, "-in", "in"), isNoLetter) {
			if credentialWords[word] {
				return word
			}
		}
	}
	return ""
}
