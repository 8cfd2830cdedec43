package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"linkward/internal/account"
	"linkward/internal/app"
	"linkward/internal/identity"
)

type accountCommand struct {
	Create accountCreateCommand `cmd:"" help:"Create an account, and print its API key."`
	Key    accountKeyCommand    `cmd:"" help:"Print another API key for an account."`
}

// These are arguments rather than settings: a stray variable must not make an admin.
type accountCreateCommand struct {
	Email string         `required:"" env:"-" help:"The account's e-mail address."`
	Role  identity.Role  `default:"member" enum:"member,moderator,admin" env:"-" help:"One of ${enum}."`
	Trust identity.Trust `default:"new" enum:"new,trusted" env:"-" help:"One of ${enum}."`

	app.StorageConfig `group:"Storage"`
}

func (c *accountCreateCommand) Run(ctx context.Context, log *slog.Logger) error {
	return printKey(ctx, c.StorageConfig, log, func(operator account.Operator) (string, error) {
		return operator.Create(ctx, c.Email, c.Role, c.Trust)
	})
}

type accountKeyCommand struct {
	Email string `required:"" env:"-" help:"The account's e-mail address."`

	app.StorageConfig `group:"Storage"`
}

func (c *accountKeyCommand) Run(ctx context.Context, log *slog.Logger) error {
	return printKey(ctx, c.StorageConfig, log, func(operator account.Operator) (string, error) {
		issued, err := operator.IssueKey(ctx, c.Email)
		return issued.Secret, err
	})
}

// printKey puts nothing but the key on standard output, so that a script can capture it.
func printKey(ctx context.Context, config app.StorageConfig, log *slog.Logger, issue func(account.Operator) (string, error)) (err error) {
	storage, err := app.OpenDatabase(ctx, config, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, storage.Close()) }()

	key, err := issue(account.NewOperator(storage.DB))
	if err != nil {
		return err
	}
	_, err = fmt.Println(key)
	return err
}
