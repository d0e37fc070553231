//! What is masked, what stays, and the laws of masking and cutting.

use std::path::Path;

use dsh_evidence::redact::{Counts, Redactor};
use dsh_evidence::text;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

const BODY: &str = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8";

/// Built from parts, so that no scanner takes this file for a leak.
fn shaped() -> Vec<(&'static str, String)> {
    let with = |prefix: &str| format!("{prefix}{BODY}");
    vec![
        ("private_key", pem()),
        ("bearer_token", with("Bearer ")),
        ("credential_url", with("postgres://ada:") + "@db/app"),
        ("credential_url", with("redis://:") + "@cache"),
        ("credential_url", with("https://") + "@git.example/x.git"),
        ("github_token", with("ghp_")),
        ("github_token", with("github_pat_")),
        ("gitlab_token", with("glpat-")),
        ("npm_token", with("npm_")),
        ("slack_token", with("xoxb-")),
        ("sendgrid_key", with("SG.") + &with(".")),
        ("google_api_key", with("AIza")),
        ("aws_access_key", format!("AKIA{}", "A1B2C3D4E5F6G7H8")),
        ("jwt", with("eyJ") + &with(".eyJ") + &with(".")),
        ("api_key", with("sk_live_")),
        ("secret_key", with("sk-")),
        ("named_credential", with("password=")),
    ]
}

fn pem() -> String {
    let fence = |word| format!("-----{word} RSA PRIVATE KEY-----");
    let line = BODY.repeat(2);
    format!(
        "{}\n{line}\n{line}\nA1b2==\n{}",
        fence("BEGIN"),
        fence("END")
    )
}

#[track_caller]
fn assert_hidden(text: &str) {
    let pieces = (0..BODY.len() - 4).map(|at| &BODY[at..at + 5]);
    let shown: Vec<_> = pieces.filter(|piece| text.contains(piece)).collect();
    assert!(shown.is_empty(), "{shown:?} in {text:?}");
}

#[test]
fn code_between_the_fences_of_a_key_stays() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} PRIVATE KEY-----"));
    let redactor = Redactor::new();
    for between in [
        "\";\nconst FOOTER = \"",
        "');\nconst body = decode(text);\ntext.endsWith('",
        "\ndiff --git a/b b/b\n+\n+\n+\n+\n+0123456789abcdef0123456789abcdef01234567\n+a b\n+\n+\n+\n+\n",
    ] {
        let text = format!("{begin}{between}{end}");
        assert_eq!(redactor.mask(&text), text);
    }
    for between in [format!("\");\nadd(\"{BODY}\");\nadd(\""), "\nA1b2\n".into()] {
        let text = format!("{begin}{between}{end}");
        assert_eq!(redactor.mask(&text), "[REDACTED:private_key]");
    }
}

#[test]
fn every_kind_is_masked_and_counted() {
    for (kind, secret) in shaped() {
        for before in ["", "see ", "\\n", "\x1b[31m", "密钥"] {
            let mut counts = Counts::default();
            let text = format!("{before}{secret} after");
            let masked = Redactor::new().mask_counting(&text, &mut counts);
            assert_hidden(&masked);
            assert!(masked.ends_with(" after"), "{masked}");
            assert_eq!(counts.iter().collect::<Vec<_>>(), [(kind, 1)], "{text}");
        }
    }
}

#[test]
fn a_named_value_is_masked_in_every_syntax() {
    let forms = [
        "DEEPSEEK_API_KEY=@",
        "export DEEPSEEK_API_KEY=\"@\"\r\n",
        "LOCAL_KEY='@' dsh",
        "{\"DEEPSEEK_API_KEY\": \"@\"}",
        r#"{"command":"curl -d \"{\\\"x\\\":1}\" --token @"}"#,
        r#"{"content":"{\"apiKey\": \"@\"}"}"#,
        r#"{"content":"A=1\nDB_PASSWORD=@\nB=2"}"#,
        r#"{"content":"A=1\nLOCAL_KEY=@\nB=2"}"#,
        r#"{"command":"echo \"{\\\"api_key\\\": \\\"@\\\"}\""}"#,
        "env:\n  - name: DEEPSEEK_API_KEY\n    value: @\n",
        r#"{"name": "DB_PASSWORD", "value": "@"}"#,
        "ENV DEEPSEEK_API_KEY @",
        "set -gx DEEPSEEK_API_KEY '@'",
        "My API key: @",
        "deepseek:\n  api_key: @\n",
        "  - POSTGRES_PASSWORD=@",
        "client_secret: |\n  @\n",
        "aws_secret_access_key = @",
        "const API_KEY: &str = \"@\";",
        "os.environ[\"OPENAI_API_KEY\"] = '@'",
        "curl -H 'x-api-key: @'",
        "Authorization: Basic @",
        "https://example.com/?access_token=@&page=2",
        "Server=db;Password=@;Database=app",
        "//registry.example.com/:_authToken=@",
        "login(password=\"@\")",
    ];
    for form in forms {
        let base64 = format!("+{BODY}");
        for value in [
            "hunter2hunter2",
            "correcthorsebattery",
            "p4$$/w0rd+x==",
            &base64,
        ] {
            let text = form.replace('@', value);
            let expected = form.replace('@', "[REDACTED:named_credential]");
            assert_eq!(Redactor::new().mask(&text), expected);
        }
    }
}

#[test]
fn code_hashes_and_prose_stay() {
    let texts = [
        "password = input()",
        "password = getpass.getpass(\"Password: \")",
        "API_KEY = os.environ[\"API_KEY\"]",
        "const token = process.env.GITHUB_TOKEN;",
        "const token = await fetchToken();",
        "self.password = password",
        "connect(user=user, password=db_password)",
        "{ apiKey: config.apiKey, token: accessToken }",
        "password: Option<String>,",
        "password: string;",
        "api_key: ${DEEPSEEK_API_KEY}",
        "DEEPSEEK_API_KEY=$DEEPSEEK_API_KEY dsh",
        "DEEPSEEK_API_KEY=<your-key-here>",
        "apiKeyEnv: LOCAL_MODEL_KEY",
        "- name: DEEPSEEK_API_KEY\n  valueFrom: secretKeyRef",
        "Set DEEPSEEK_API_KEY beforehand; the API key: provided by the console",
        "max_tokens: 12345678",
        "print(\"token=\" + token + \"!\")",
        "Invalid token: unexpected end of input",
        "Use Bearer authentication.",
        "Authorization: Bearer $TOKEN",
        "commit 141eb6fef8340d1c5a3b9e2f7c6d4a8b0e1f2a3c",
        "session-6a8521ed-9784-47fd-9bdf-48dca9840abb",
        "task-management-system-2024 sk-circle-bounce-delay",
        "http://localhost:8080/@scope/pkg ssh://git@example.com:22/a",
        "src/home/index.ts https://example.com/home/about <root></root>",
        "test_auth.py::test_password PASSED",
        "--- PASS: TestSomething (0.00s)",
    ];
    for text in texts {
        assert_eq!(Redactor::new().mask(text), text);
    }
}

#[test]
fn home_folders_become_a_tilde() {
    let redactor = Redactor::new().with_home(Path::new("/srv/people/ada"));
    for (text, expected) in [
        ("cd /home/ada/app.", "cd ~/app."),
        ("\"/Users/ada.l\"", "\"~\""),
        (r"C:\\Users\\ada\\app", r"~\\app"),
        ("/root/.dsh /rootfs", "~/.dsh /rootfs"),
        ("file:///home/张三/a", "file://~/a"),
        ("sessions/--home-ada-app--/x", "sessions/--~-app--/x"),
        ("/srv/people/ada/a /srv/people/adam", "~/a /srv/people/adam"),
    ] {
        assert_eq!(redactor.mask(text), expected);
    }
}

#[test]
fn an_exact_redactor_masks_the_secrets_of_the_environment_and_nothing_else() {
    let redactor = Redactor::exact().with_env([
        ("LOCAL_KEY", "plain\"value"),
        ("DATABASE_URL", "postgres://app:tr0ub4dor@db/app"),
        ("SSH_AUTH_SOCK", "/run/agent.sock"),
        ("PWD", "/home/ada/app"),
        ("USE_TOKEN", "true"),
    ]);
    let kept = "/run/agent.sock /home/ada/app true password=hunter2hunter2";
    assert_eq!(redactor.mask(kept), kept);
    for secret in ["plain\"value", "plain\\\"value", "tr0ub4dor"] {
        assert_eq!(redactor.mask(secret), "[REDACTED:known_secret]");
    }
    assert!(!format!("{redactor:?}").contains("tr0ub4dor"));
}

#[test]
fn the_secrets_of_a_copied_file_are_masked_however_it_was_saved() {
    let files = [
        "NODE_ENV=production\nSTRIPE_KEY=@\n",
        "\u{feff}export DB_PASSWORD=\"@\" # production\r\n",
        "MODE=production\rUNUSUAL=@\r",
        "{\"stage\": \"production\", \"auth\": {\"token\": \"@\"}}",
        "stage: production\ndb:\n  password: @\n",
        "[production]\naws_secret_access_key = @\n",
        "@\n",
    ];
    for file in files {
        let redactor = Redactor::exact().with_file(file.replace('@', BODY).as_bytes());
        let text = format!("production {BODY}");
        let expected = "production [REDACTED:known_secret]";
        assert_eq!(redactor.mask(&text), expected, "{file:?}");
    }
    let numbered = pem().replace('\n', "\n7: ");
    assert_hidden(
        &Redactor::exact()
            .with_file(pem().as_bytes())
            .mask(&numbered),
    );
}

#[test]
fn json_is_masked_by_value_and_by_key() {
    let mut value = json!({
        "note": ["ends in password=hunter2hunter2"],
        "env": { "DEEPSEEK_API_KEY": "abcdefgh12", "tokens": 12, "/home/ada": null },
    });
    let counts = Redactor::new().mask_json(&mut value);
    let marker = "[REDACTED:named_credential]";
    let expected = json!({
        "note": [format!("ends in password={marker}")],
        "env": { "DEEPSEEK_API_KEY": marker, "tokens": 12, "~": null },
    });
    assert_eq!(value, expected);
    assert_eq!(
        json!(counts),
        json!({ "home_path": 1, "named_credential": 2 })
    );
}

#[test]
fn no_cut_shows_part_of_a_secret() {
    let known = format!("two words\n{BODY}");
    let redactor = Redactor::exact().with_values([&known]);
    for secret in shaped().into_iter().map(|(_, text)| text).chain([known]) {
        let text = format!("é first line\nthen {secret} and\nthe last é");
        for at in (0..text.len()).filter(|at| text.is_char_boundary(*at)) {
            for cut in [text::head, text::tail, text::ends] {
                let shown = cut(&redactor, &text, at);
                assert!(shown.len() <= at);
                assert_hidden(&shown);
            }
            assert_hidden(&text::join_cut(&redactor, &text[..at], 9, "x\nend"));
            assert_hidden(&text::join_cut(&redactor, "start\nx", 9, &text[at..]));
        }
    }
}

#[test]
fn joined_ends_keep_their_whole_lines() {
    let joined = text::join_cut(&Redactor::exact(), "one\ntw", 10, "ne\nten\n");
    assert_eq!(joined, "one\n… 16 bytes omitted …\nten\n");
}

#[test]
fn shown_text_cannot_act() {
    let hostile = "a\x1b]0;x\x07\r\nb\u{202e}\u{9b}\rc\t";
    assert_eq!(text::terminal(hostile), "a␛]0;x␇\nb<U+202E><U+009B>␍c\t");
    assert_eq!(text::one_line(" a\n\nb  cdef", 6), "a b c…");
    for formula in ["=cmd()", " +1+cmd", "-2+3", "@SUM(A1)", "\t=1"] {
        assert_eq!(text::csv_cell(formula), format!("'{formula}"));
    }
}

#[test]
fn figures_round_into_the_next_unit() {
    let durations = [999, 59_949, 59_950, 3_599_600].map(text::duration);
    assert_eq!(durations, ["999ms", "59.9s", "1m 00s", "1h 00m"]);
    let counts = [999, 12_340, 999_950].map(text::tokens);
    assert_eq!(counts, ["999", "12.3k", "1.00M"]);
    let sums = [0.0, 0.000_02, -0.0123, 12.345_6].map(text::money);
    assert_eq!(sums, ["$0.00", "$0.000020", "-$0.0123", "$12.35"]);
}

fn hostile_text() -> impl Strategy<Value = String> {
    let parts = "password|API_KEY|--token|=|: | |\"|'|\\|\n|(|é|@|://|/home/|ada|~|hunter2hunter2|\
        [REDACTED:|jwt|]|known-value|REDACTED|-----BEGIN PRIVATE KEY-----|sk-|_";
    let mut parts: Vec<String> = parts.split('|').map(str::to_owned).collect();
    parts.extend(shaped().into_iter().map(|(_, secret)| secret));
    prop::collection::vec(prop::sample::select(parts), 0..14).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn redacting_twice_equals_once(text in hostile_text()) {
        static REDACTOR: std::sync::LazyLock<Redactor> = std::sync::LazyLock::new(|| {
            Redactor::new().with_values(["known-value", "REDACTED", "~hunter2"])
        });
        let once = REDACTOR.mask(&text);
        prop_assert_eq!(&REDACTOR.mask(&once), &once);

        let mut once = json!({ "password": &text, &text: [&text] });
        REDACTOR.mask_json(&mut once);
        let mut twice = once.clone();
        REDACTOR.mask_json(&mut twice);
        prop_assert_eq!(once, twice);
    }
}
