version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [analyze]
formatters:
  enable: [gofmt]
