//! The forms in which people write secrets, and the look-alikes that must stay.

use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `§` stands for the secret.
const FORMS: &[&str] = &[
    "\x1b[36mDB_PASSWORD\x1b[0m=\x1b[32m§\x1b[0m",
    "\x1b[34;1m\"password\"\x1b[0m: \x1b[0;32m\"§\"\x1b[0m",
    "curl -u admin:§ https://example.test",
    "curl -sS --user 'admin:§' https://example.test",
    "mysql -u root -p§ shop",
    "sshpass -p § ssh -p 2222 host",
    "docker login -u ada -p § registry.example.test",
    "redis-cli -h cache -a § ping",
    "echo § | docker login --password-stdin",
    "wget --password § https://example.test",
    "Cookie: theme=dark; sid=§",
    "Set-Cookie: session=§; Path=/; HttpOnly",
    "machine example.test login ada password §",
    "machine example.test\n  login ada\n  password §\n",
    "db.example.test:5432:shop:app:§",
    "//registry.example.test/:_password=§",
    "_auth=§",
    "{\"auths\": {\"registry.example.test\": {\"auth\": \"§\"}}}",
    "users:\n- name: ada\n  user:\n    client-key-data: §\n",
    "kind: Secret\ndata:\n  db: §\n",
    "define('DB_PASSWORD', '§');",
    "props.setProperty(\"db.password\", \"§\");",
    "source.setPassword(\"§\");",
    "os.getenv(\"DB_PASSWORD\", \"§\")",
    "requests.get(url, auth=(\"ada\", \"§\"))",
    "<password>§</password>",
    "<add key=\"ApiKey\" value=\"§\" />",
    "CREATE USER app IDENTIFIED BY '§';",
    "ALTER ROLE app WITH PASSWORD '§';",
    "postgres://app:§@db.example.test/shop",
    "postgres://app:ab/§@db.example.test/shop",
    "app:§@tcp(db:3306)/shop",
    "密码：§",
    "数据库密码是 §，请勿外传",
    "API 密钥：§",
    "password：§",
    "The password is `§`.",
    "**Password:** §",
    "- **API key**: `§`",
    "| Password | § |",
    "Set `API_KEY` to `§`.",
    "The root password has been set to §",
    "Log in with admin / §",
    "npm config set //registry.example.test/:_authToken §",
    "kubectl create secret generic db --from-literal=db=§",
    "INSERT INTO users (name, password) VALUES ('ada', '§');",
    "mysqli_connect(\"db\", \"root\", \"§\", \"shop\")",
    "jwt.sign({ id: 1, role }, '§')",
    "<wsse:Password Type=\"text\">§</wsse:Password>",
    "next=%2Flogin%3Fpassword%3D§%26a",
    "비밀번호: §",
    "$dbpass = \"§\";",
    "INSERT INTO users (name, password, role) VALUES ('al', NOW(), 'x'), ('bob', '§', 'admin');",
    "- password → §",
    "| user | password |\n|---|---|\n| admin | § |",
    "user,password\nadmin,§",
    " id | api_key\n----+----\n  1 | §",
    "POSTGRES_PASSWORD: &pw §",
    "WiFi.begin(\"home\", \"§\");",
    "let password = String::from(\"§\");",
    "password = b\"§\"",
    "password := []byte(\"§\")",
    "secret = SecretStr(\"§\")",
    "NSString *password = @\"§\";",
    "rabbitmqctl add_user bob §",
    "mc alias set m http://m:9000 minio §",
    "xfreerdp /u:bob /p:§ /v:host",
    "mvn -Dsonar.login=§",
    "redis> AUTH §",
    "await page.getByLabel('Password').fill('§')",
    "cy.get('[name=password]').type('§')",
    "bcrypt.hash(\"§\", 10)",
    "creds = (\"bob\", \"§\")",
    "bindpw §",
    "password =\n    \"§\"",
    "security unlock-keychain -p § build.keychain",
    "password: Some(\"§\"),",
    "[\"password\"]=>\n  string(10) \"§\"",
    "proxy_set_header X-Api-Key §;",
    "define( 'AUTH_SALT', '§' );",
    "ENV.fetch(\"SECRET_TOKEN\") { \"§\" }",
    "new Sequelize('shop', 'app', '§')",
    "密码改成了 §",
    "接口令牌：§",
    "请使用密钥 § 调用接口",
    "ngrok config add-authtoken §",
    "auth_pass §",
    "My login is app and the pw is §",
    "The API key you gave me (§) has expired.",
    "PASSWORD = os.environ.get(\"PASSWORD\") or \"§\"",
    "setopt(curl, CURLOPT_PROXYPASSWORD, \"§\");",
    "password for master:§",
    "X3_PSWD=§",
    "if password_old == \"§\":",
    "setopt(curl, CURLOPT_USERPWD, \"root:§\");",
    "MYSQLPASS: §",
    "char pass[] = \"§\";",
    "openssl enc -aes256 -k §",
    "Kennwort: §",
];

fn shows_part_of(secret: &str, shown: &str) -> bool {
    (0..=secret.len() - 4).any(|at| shown.contains(&secret[at..at + 4]))
}

#[test]
fn a_password_is_masked_in_each_form() {
    let mut shown = Vec::new();
    for secret in ["Fak3Pw99", "q7Zr2LmX9vTb4KcW8nHs"] {
        for form in FORMS {
            let text = form.replace('§', secret);
            let masked = Redactor::new().mask(&text).into_owned();
            shown.extend(shows_part_of(secret, &masked).then_some(masked));
        }
    }
    assert!(shown.is_empty(), "{shown:#?}");
}

#[test]
fn a_vendors_token_is_masked_without_a_name() {
    let body = "q7Zr2LmX9vTb4KcW8nHsJ3dF6gYp5AeU1oRi".repeat(3);
    for (prefix, len) in [
        ("hf_", 34),
        ("gsk_", 52),
        ("xai-", 80),
        ("pypi-AgEIcHlwaS5vcmc", 70),
        ("LTAI", 20),
        ("7204518836:AA", 33),
        ("https://api.telegram.org/bot7204518836:AA", 33),
        ("dckr_pat_", 27),
        ("unheardof_", 40),
    ] {
        let text = format!("I used {prefix}{} today", &body[..len]);
        let masked = Redactor::new().mask(&text);
        assert!(!shows_part_of(&body, &masked), "{masked}");
        assert!(masked.starts_with("I used ") && masked.ends_with(" today"));
    }
}

#[test]
fn a_key_of_no_known_vendor_is_masked_by_its_look_or_a_word_before_it() {
    let hex = "4d9f1e2b6ac3fd80e162b12f8a9c45f1";
    let der = format!("MIIEvQIBADAN{}", "Bg/k+".repeat(10));
    let refresh = format!("1//0{}", "gT4e-Re15".repeat(5));
    for (form, secret) in [
        ("acme_§", hex),
        ("acme-access-§", hex),
        ("acme.token.§", hex),
        ("acme key\n§", hex),
        ("Use this password to proceed to installation:\n\n§", hex),
        ("owm = '§'", "3k144a5af729351d0fc58bdrj9a21mkr"),
        ("acme_key = §", "u+Lyhd2_N2MCy+ZoH-S5"),
        ("acme secret §", "8203957716402958831174620"),
        ("data: §", &der),
        ("§", &refresh),
    ] {
        let text = form.replace('§', secret);
        let masked = Redactor::new().mask(&text);
        assert!(!shows_part_of(secret, &masked), "{masked}");
    }
}

#[test]
fn an_unmistakable_value_is_masked_on_a_hint() {
    for form in [
        "DriverManager.getConnection(url, user, \"§\");",
        "crypto.createHmac('sha256', '§')",
        "args:\n  - --password\n  - §",
        "\"adminPassword\": {\n  \"value\": \"§\"\n}",
        "api_keys = [\"§\"]",
        "echo -n '§' | gcloud secrets create db --data-file=-",
        "Use § as the password.",
        "try admin / § on staging",
        "https://example.test/reset-password/§",
    ] {
        for secret in ["Tq4mWz81", "Blue-falcon77", "4d9f1e2b6ac3fd80e162b12f"] {
            let text = form.replace('§', secret);
            let masked = Redactor::new().mask(&text);
            assert!(!shows_part_of(secret, &masked), "{masked}");
        }
        let plain = form.replace('§', "staging");
        assert_eq!(Redactor::new().mask(&plain), plain);
    }
}

#[test]
fn a_literal_of_bytes_is_masked_past_a_quote_in_it() {
    assert_eq!(
        Redactor::new().mask("app.secret_key = b'_7#k2L\"F9Q1z'"),
        "app.secret_key = b'[REDACTED:named_credential]'"
    );
}

#[test]
fn what_only_looks_like_a_secret_or_a_home_stays() {
    let redactor = Redactor::new().with_env([("PGPASSWORD", "postgres")]);
    for text in [
        "Fix the postgres pool",
        "src/postgres/pool.js",
        "image: postgres:16",
        "postgres://user:password@localhost/db",
        "API_KEY=your-api-key",
        "login({ password: 'foobar', secret: 'mySecret' })",
        "Authorization: Bearer test-token",
        "headers.Authorization = `token ${githubToken}`",
        "get '/', {}, 'HTTP_COOKIE' => 'theme=dark; app.session=SESSION_TOKEN'",
        "new TypeToken&lt;List&lt;MyType&gt;&gt;() gives a token, a {@link JsonToken#NAME}",
        "setClientId(\"4d9f1e2b6ac3fd80e162b12f\")",
        "row.setId(\"3k144a5af729351d0fc58bdrj9a21mkr\")",
        "openssl req -keyout key.pem",
        "------WebKitFormBoundaryq7Rk2Zp9XvB4mT1c",
        "input[type=\"password\"]:focus,input[type=\"date\"]:focus{color:#555}",
        "expectedAuth: `basic realm=\"Restricted\"`",
        "HeaderXCSRFToken = \"X-CSRF-Token\"",
        "CLIENT_SECRET=REPLACE_ME",
        "func TestServerWithConfigWebSocketNonTLS2NonTLS(t *testing.T)",
        "https://example.test/watch?v=1&list=PLqT4kZ9dWpOXV5C7Ay0pHbe0RJFhzmcB",
        "add a license file (Ada <adaexample1815001@example.test>)",
        "bypass('example.test:8888')",
        "{ authorization: '[Redacted]' }",
        "--- PASS: TestIssue1234 (0.00s)",
        "the token is read by readUint64 or OAuth2Client",
        "commit_4d9f1e2b6ac3fd80e162b12f8a9c45f1 app-4d9f1e2b6ac3fd80e162b12f8a9c45f1",
        "static final String SORT_FIELD_KEY = \"baseName\";",
        "app.get(\"/home/settings\")",
        "<Link to=\"/home/billing\">",
        "GET /home/billing 200",
        "mkdir -p build/output && mysql -p shop",
        "curl -u \"$USER:$TOKEN\" http://localhost:8080/a@b",
        "docker run -p 8080:80 -u 1000:1000 app",
        "<password>${env.PASSWORD}</password>",
        "密码：请输入密码",
        "The password is hashed with argon2id.",
        "toolu_01A09q90qw90lq917835lq9XbT4KcW8nHs",
        "\"integrity\": \"sha512-q7Zr2LmX9vTb4KcW8nHsJ3dF6gYp5AeU1oRi+q7Zr2LmX9vTb4KcW8nHs==\"",
    ] {
        assert_eq!(redactor.mask(text), text);
    }
}

#[test]
fn a_weak_password_is_no_example() {
    for text in ["postgres://app:secret@db", "Uid=app;Pwd=myPassword;"] {
        assert_ne!(Redactor::new().mask(text), text);
    }
}

#[test]
fn a_password_that_is_a_word_is_masked_where_it_is_given_as_one() {
    let redactor = Redactor::exact().with_env([("PGPASSWORD", "postgres")]);
    assert_eq!(
        redactor.mask("PGPASSWORD=postgres psql postgres://app:postgres@db"),
        "PGPASSWORD=[REDACTED:known_secret] psql postgres://app:[REDACTED:known_secret]@db"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_cut_shows_part_of_what_the_whole_text_masks(
        before in "([a-z]{1,6} |é |\n){0,8}",
        form in prop::sample::select(FORMS),
        secret in "([QXZ][0-9][jkq]){3,8}",
        after in "( [a-z]{1,6}|\n){0,8}",
        is_repeated: bool,
        cut: prop::sample::Index,
    ) {
        let repeat = if is_repeated { format!(" so {secret} works") } else { String::new() };
        let whole = format!("{before}{}\n{repeat}{after}", form.replace('§', &secret));
        prop_assume!(!shows_part_of(&secret, &Redactor::new().mask_with_repeats(&whole)));
        let (redactor, max) = (Redactor::exact(), cut.index(whole.len()));
        // DSH squeezes the spaces of a prompt, and takes its start as the title.
        let squeezed = whole.split_whitespace().collect::<Vec<_>>().join(" ");
        let of_dsh = &squeezed[..squeezed.floor_char_boundary(max)];
        for shown in [
            text::head(&redactor, &whole, max),
            text::tail(&redactor, &whole, max),
            text::ends(&redactor, &whole, max),
            text::title(&redactor, &whole, max),
            text::given_title(&redactor, of_dsh, &whole),
        ] {
            prop_assert!(!shows_part_of(&secret, &shown), "{shown:?}");
        }
    }
}
