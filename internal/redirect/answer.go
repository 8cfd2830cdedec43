package redirect

import (
	"net/http"
	"strconv"
	"time"

	"linkward/internal/click"
	"linkward/internal/link"
	"linkward/internal/redirect/page"
)

const (
	maxFormBytes = 1024
	formTimeout  = 10 * time.Second
)

// visit answers a GET or a HEAD.
func (r *Redirector) visit(w http.ResponseWriter, req *http.Request, code string) {
	decided := r.decide(req.Context(), request{domainID: link.DefaultDomainID, code: code})
	r.count(req, decided)
	r.answer(w, decided, http.StatusFound)
}

func (r *Redirector) count(req *http.Request, decided decision) {
	switch decided.outcome {
	case active:
		r.clicks.CountRequest(req, decided.target.LinkID, click.Redirected)
	case warned:
		r.clicks.CountRequest(req, decided.target.LinkID, click.Warned)
	case disabled:
		r.clicks.CountRequest(req, decided.target.LinkID, click.Blocked)
	default:
	}
}

// goOn answers the button of a warning page.
func (r *Redirector) goOn(w http.ResponseWriter, req *http.Request, code string) {
	// Or another site could send its visitors straight past the warning.
	if r.origins.Check(req) != nil {
		r.pages.ForeignForm(w, code)
		return
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(formTimeout)) // a writer without deadlines has no client to wait for
	req.Body = http.MaxBytesReader(w, req.Body, maxFormBytes)
	revision, err := strconv.ParseInt(req.PostFormValue(page.RevisionField), 10, 32)
	if err != nil {
		r.pages.BadForm(w, code)
		return
	}
	w.Header().Set("Referrer-Policy", "no-referrer")
	asked := request{domainID: link.DefaultDomainID, code: code, acceptedRevision: int32(revision)}
	r.answer(w, r.decide(req.Context(), asked), http.StatusSeeOther)
}

func (r *Redirector) answer(w http.ResponseWriter, decided decision, redirectStatus int) {
	target := decided.target
	switch decided.outcome {
	case active, passedWarning:
		// Set directly: http.Redirect would rewrite the destination, and Header.Set would allocate.
		header := w.Header()
		header["Location"], header["Cache-Control"] = target.Location, r.noStore
		w.WriteHeader(redirectStatus)
	case warned:
		r.pages.Warned(w, &target.Target, r.noticeOf(&target.Target))
	case pending:
		r.pages.Pending(w)
	case disabled:
		r.pages.Disabled(w, r.noticeOf(&target.Target))
	case gone:
		r.pages.Gone(w)
	case unknown:
		r.pages.Unknown(w)
	case unavailable:
		r.pages.Unavailable(w)
	}
}

// noticeOf returns what may be said of a restricted link now, however long it has been cached.
func (r *Redirector) noticeOf(target *link.Target) link.Notice {
	now := time.Now()
	r.rechecks.Consider(target.LinkID, target.Advisory, now)
	return target.NoticeAt(now)
}
