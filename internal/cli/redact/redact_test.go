package redact

import (
	"regexp"
	"strings"
	"testing"
)

// In these texts, « and » enclose what must be hidden.
var hidden = regexp.MustCompile(`«[^»]*»`)

func expect(t *testing.T, marked string) {
	t.Helper()
	text, want := strings.NewReplacer("«", "", "»", "").Replace(marked), hidden.ReplaceAllString(marked, Mark)
	if got := Text(text); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	} else if again := Text(got); again != got {
		t.Errorf("a second pass changes\n%s to\n%s", got, again)
	}
}

var namedForms = []string{
	`run --NAME «s3c/r+t!» --region x`, `run -NAME=«s3,cr» x`, `run --NAME «"a b"» x`, `'run --NAME «abc»': exit status 1`,
	`["run" "--NAME" «"a b"» "x"]`, `['--NAME', «'a b'»]`,
	`map[NAME:«abc»]`, `map[a:b NAME:«a b» user:me]`, `{User:me NAME:«abc»}`, `{NAME:«a]b»}`, `map[NAME:[«"abc"»]]`,
	`{"NAME":«"a \" b"»,"user":"me"}`, `{\"NAME\": «\"a b\"»}`, `{'NAME': «'a b'»}`, `{"NAME":«1234»,"a":1}`, `{"NAME" => «"a b"»}`,
	`NAME   = «"a b"»`, `NAME=«abc» ./run`, `NAME=«a,b»,user=me`, `NAME: «abc123», user: me`, `NAME=«"abc»`,
	`Server=db;NAME=«a b»;User=me`, `Server=db;NAME=«YWJj+/==»`, `NAME=«{a;b}»;User=me`, `host=db NAME=«'a b'» user=me`,
	`https://h.example/p?NAME=«a%2Fb»&user=me`, `<NAME>«a b»</NAME>`,
	`{"name":"NAME","value":«"a b"»}`, `ParameterKey=NAME,ParameterValue=«abc»`,
	`"NAME":cty.StringVal(«"a b"»)`, `.NAME: was cty.StringVal(«"a"»), but now cty.StringVal(«"b"»).`,
	`Value «'it's'» at 'NAME' failed`,
}

func TestSecretNamesInEveryForm(t *testing.T) {
	for _, name := range []string{
		"password", "Pwd", "DB_PASS", "PGPASSWORD", "masterUserPassword", "client-secret", "token", "AccountKey", "SharedAccessKey",
		"x-api-key", "secret_string", "SECRET_KEY_BASE", "spring.datasource.password", "password_wo", "APIKey",
	} {
		for _, form := range namedForms {
			expect(t, strings.ReplaceAll(form, "NAME", name))
		}
	}
}

func TestOtherNamesInEveryForm(t *testing.T) {
	for _, name := range []string{"secret-id", "SecretArn", "secret_name", "token_url", "kms_key", "KeyId", "Key", "bypass", "password_length", "max_tokens"} {
		for _, form := range namedForms {
			expect(t, strings.NewReplacer("NAME", name, "«", "", "»", "").Replace(form))
		}
	}
}

func TestShapes(t *testing.T) {
	for _, text := range []string{
		"key «AKIAIOSFODNN7EXAMPLE» is odd", "with «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY» inside",
		"bad «-----BEGIN RSA PRIVATE KEY-----\nshort\n-----END RSA PRIVATE KEY-----» here",
		"sent Authorization: Bearer «swordfishes»", `{"Authorization":"Basic «YWJjOmRlZg==»"}`, "Encoded authorization failure message: «abc»",
		"postgres://app:«a/b@c#d»@db.example/shop", "redis://:«1234»@db.example:6379", "amqp://me@corp.example:«abc»@mq.example",
		"https://«0123456789abcdef01234567»@git.example/a.git", "https://a.example/b?sv=1&sig=«abcdefgh%3D»&se=2",
		"https://hooks.slack.com/services/«T0/B0/abc»", "app:«a@b»@tcp(db:3306)/shop", "jdbc:oracle:thin:app/«abc»@db:1521",
		"curl -s -u me:«abc» https://a.example", "mysql -u me -p«abc» shop", "docker login -u me -p «abc» r.example",
		"with password: «swordfish»", `bad password «"a b"»`,
		"Value 'a' at 'name' failed; Value «'b'» at 'password' failed",

		"api error ExpiredToken: The security token included in the request is expired",
		"api error InvalidPassword: The password must be longer",
		"failed to refresh cached credentials: no EC2 IMDS role found",
		"reading secret: ResourceNotFoundException: no", `secrets "db-password" not found`, `secret "db-token": not found`,
		"InvalidCloudWatchLogsRoleArnExceptionForTheTrail: arn:aws:secretsmanager:us-east-1:111122223333:secret:db-AbCdEf",
		"arn:aws:iam::111122223333:role/aws-service-role/AWSServiceRoleForElasticLoadBalancing",
		"arn:aws:ssm:us-east-1:111122223333:parameter/app/db-password: not found", "--secret arn:aws:secretsmanager:us-east-1:1:secret:a",
		"not authorized to perform: sts:GetSessionToken on resource: x", "aws_ssm_parameter.db_password: waiting", `module.a.random_password.token["a"]`,
		"manage_master_user_password = true", "password = (sensitive value)", `password=""`, "the --password flag is required",
		"login --password-stdin r.example", "run --no-password --host db", "PWD=/home/me", "mkdir -p dir", "docker run -u 1000:1000 image",
		"https://r.example:5000/image@sha256:0a", "ssh://git@git.example/a.git", "https://[::1]:80/a@b", `Get "https://a.example:443": me@b.example`,
	} {
		expect(t, text)
	}
}

func FuzzText(f *testing.F) {
	for _, form := range namedForms {
		f.Add(strings.ReplaceAll(form, "NAME", "token"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Text(text); got != text && !strings.Contains(got, Mark) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func BenchmarkText(b *testing.B) {
	for name, text := range map[string]string{
		"error": "creating Secret (db): operation error Secrets Manager: CreateSecret, https response error StatusCode: 400, RequestID: 1f, " +
			"InvalidRequestException: You can't create this secret because a secret with this name is already scheduled for deletion.",
		"64 KB of braces": strings.Repeat("token={ ", 8<<10),
		"64 KB of pairs":  strings.Repeat("token=a,", 8<<10),
		"64 KB of keys":   strings.Repeat("token:a,", 8<<10),
		"64 KB of URLs":   strings.Repeat("a://b:c,", 8<<10),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Text(text)
			}
		})
	}
}
