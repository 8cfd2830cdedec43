version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - nilerr
    - nilnesserr
    - nilnil
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - sloglint
    - testifylint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        pure:
          files:
            - "**/internal/{audit,destination,evidence,identity,link,problem,urlkey}/*.go"
          deny:
            - { pkg: linkward/internal/postgres, desc: this package does no I/O }
            - { pkg: github.com/jackc/pgx, desc: this package does no I/O }
            - { pkg: github.com/redis, desc: this package does no I/O }
            - { pkg: github.com/gin-gonic, desc: this package knows no transport }
    errcheck:
      check-type-assertions: true
      exclude-functions:
        - (*github.com/jackc/pgx/v5.Conn).Close
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - pattern: ^any$
          msg: use a precise type
        - pattern: ^print(ln)?$
          msg: use log/slog
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnConstants]
        - name: file-length-limit
          arguments: [{ max: 500 }]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unexported-return
        - name: use-any
        - name: var-declaration
    testifylint:
      disable: [float-compare, require-error]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A type parameter's constraint is not a loose value.
      - linters: [forbidigo]
        source: '\[\w+(, \w+)* any[],]|, \w+ any[],].*\]?\('
      # pgx takes a query's arguments, and a row's destinations, as any.
      - linters: [forbidigo]
        path: ^(internal/postgres/|bench/store\.go)
        source: '(\.\.\.|\[\])any'
      # So does asynq's logger.
      - linters: [forbidigo]
        path: ^workers/log\.go$

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [linkward]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
