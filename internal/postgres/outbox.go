package postgres

import "context"

// Mail is a plain-text message to one address.
type Mail struct {
	To      string `json:"recipient"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// QueueMail has mail sent if the transaction commits. The workers drop it if they have no SMTP server.
func (tx *Tx) QueueMail(ctx context.Context, mail ...Mail) error {
	if len(mail) == 0 {
		return nil
	}
	_, err := tx.conn.Exec(ctx, `
		INSERT INTO outbox (channel, recipient, subject, body)
		SELECT 'mail', recipient, subject, body FROM json_populate_recordset(NULL::outbox, $1)`, mail)
	return wrap("queue mail", err)
}

// AlertAdmins is QueueMail to every admin.
func (tx *Tx) AlertAdmins(ctx context.Context, subject, body string) error {
	_, err := tx.conn.Exec(ctx, `
		INSERT INTO outbox (channel, recipient, subject, body)
		SELECT 'mail', email, $1, $2 FROM accounts WHERE role = 'admin' AND email <> '' ORDER BY id`, subject, body)
	return wrap("alert the admins", err)
}
