version: "2"

run:
  timeout: 30m

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests build replies in memory, and misspell names on purpose.
      - path: _test\.go$
        linters: [bodyclose, misspell]
      # This assertion returns the *retry.Error that it has checked.
      - path: ^retry/\w+_test\.go$
        source: ^\s*stopped\(
        linters: [errcheck]
      # hashicorp/aws has the argument, so the simulator serves it.
      - path: ^internal/dev/simulator/
        text: CertificateTransparencyLoggingPreference is deprecated
        linters: [staticcheck]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports point one way: main -> provider, cli -> internal/... -> retry/* -> retry.
    depguard:
      rules:
        engine:
          files: ["**/retry/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        public:
          files: ["**/retry/*.go", "**/retry/**/*.go"]
          deny:
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/internal
              desc: retry/ must be able to become a module of its own
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/provider
              desc: retry/ must be able to become a module of its own
        awsretry:
          files: ["**/retry/awsretry/*.go", "!$test"]
          deny:
            - pkg: github.com/aws/aws-sdk-go-v2/service
              desc: awsretry links no service client
            - pkg: github.com/hashicorp
              desc: awsretry knows nothing of Terraform
        without-aws:
          files: ["**/retry/tfretry/*.go", "**/retry/retrytest/*.go", "!$test"]
          deny:
            - pkg: github.com/aws
              desc: providers for other APIs import this package
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry
              desc: providers for other APIs import this package
        settletest:
          files: ["**/settletest/*.go"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/hashicorp/terraform-plugin-go
            - github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose
            - github.com/terraformprovidersettle/terraform-provider-settle/retry
            - github.com/terraformprovidersettle/terraform-provider-settle/settletest
        services:
          files: ["**/internal/**/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain]
          deny:
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/internal/service
              desc: only provider imports a service package
        upwards:
          files: ["**/internal/**/*.go", "!$test", "!**/internal/dev/**"]
          list-mode: lax
          allow:
            - github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact
            - github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style
          deny:
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/provider
              desc: only main and test support import the provider
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/internal/cli
              desc: only main imports the commands
        foundations:
          files: ["**/internal/aws/**", "**/internal/resourcekit/**", "**/internal/rules/**", "**/internal/diagnose/**", "!$test"]
          deny:
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/internal/relay
              desc: exec builds on this package
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/internal/explain
              desc: explain builds on this package
        shipped:
          files: [$all, "!$test", "!**/bench/**", "!**/internal/dev/**"]
          deny:
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/internal/dev
              desc: nothing under dev is released
            - pkg: github.com/terraformprovidersettle/terraform-provider-settle/settletest
              desc: it is for other providers' tests
            - pkg: github.com/hashicorp/terraform-plugin-sdk
              desc: SDKv2 is for tests and benchmarks
            - pkg: github.com/hashicorp/terraform-plugin-testing
              desc: it links SDKv2
