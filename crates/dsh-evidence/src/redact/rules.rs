//! Secrets that can be told by their shape, or by the fixed syntax around them.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::value::{
    is_ordinary, is_password_like, is_path, is_placeholder, is_token, is_unmistakable,
};
use super::{Found, NAMED_CREDENTIAL, PRIVATE_KEY, VENDOR_TOKEN};

struct Rule {
    kind: &'static str,
    /// The pattern is compiled and run only when one of these is in the text.
    keywords: &'static [&'static str],
    /// The secret is the group that matched, or else the whole match.
    pattern: &'static str,
    accepts: fn(&str) -> bool,
}

const fn rule(kind: &'static str, keywords: &'static [&str], pattern: &'static str) -> Rule {
    Rule {
        kind,
        keywords,
        pattern,
        accepts: |_| true,
    }
}

/// A word starts at a boundary, after an escaped newline or after a colour code.
macro_rules! word {
    ($pattern:literal) => {
        concat!(r"(?:(?-u:\b)|_|\\[nrt]|\[[0-9;]{0,12}[mK])(", $pattern, ")")
    };
}

/// A password that only its syntax gives away.
const fn password(keywords: &'static [&str], pattern: &'static str) -> Rule {
    Rule {
        accepts: |value| value.len() >= 4 && !is_placeholder(value) && !is_path(value),
        ..rule(NAMED_CREDENTIAL, keywords, pattern)
    }
}

/// The same, where the syntax has other uses too.
const fn likely_password(keywords: &'static [&str], pattern: &'static str) -> Rule {
    Rule {
        accepts: |value| is_password_like(value) || is_token(value),
        ..rule(NAMED_CREDENTIAL, keywords, pattern)
    }
}

/// The same, where the syntax is only a hint.
const fn hinted_password(keywords: &'static [&str], pattern: &'static str) -> Rule {
    Rule {
        accepts: is_unmistakable,
        ..rule(NAMED_CREDENTIAL, keywords, pattern)
    }
}

const RULES: &[Rule] = &[
    Rule {
        accepts: is_bearer_token,
        ..rule(
            "bearer_token",
            &["Bearer", "bearer", "BEARER"],
            r"(?:Bearer|bearer|BEARER)[ \t]+([A-Za-z0-9._~+/-]{8,}=*)",
        )
    },
    Rule {
        accepts: |login| url_password(login).is_some(),
        ..rule(
            CREDENTIAL_URL,
            &["://"],
            r#"://([^ \t\r\n/:"'<>\[]*:[^ \t\r\n/"'<>]+)@"#,
        )
    },
    Rule {
        accepts: has_slashed_password,
        ..rule(
            CREDENTIAL_URL,
            &["://"],
            r#"://([A-Za-z0-9_.%-]*:[^ \t\r\n"'<>@:,\\]+)@[A-Za-z0-9\[]"#,
        )
    },
    Rule {
        // A token in place of the user, as in git remotes and Sentry's addresses.
        accepts: |token| token.bytes().any(|byte| byte.is_ascii_digit()),
        ..rule(CREDENTIAL_URL, &["://"], r"://([A-Za-z0-9_-]{20,}):?@")
    },
    rule(
        "github_token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        word!(r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[A-Za-z0-9_]{20,}"),
    ),
    rule("gitlab_token", &["glpat-"], r"glpat-[A-Za-z0-9_-]{16,}"),
    rule("npm_token", &["npm_"], word!(r"npm_[A-Za-z0-9]{20,}")),
    rule(
        "slack_token",
        &["xox", "xapp-", "hooks.slack"],
        r"(?:xox[abeoprs]-|xapp-[0-9]-)[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[A-Za-z0-9/]{20,}",
    ),
    rule(
        "sendgrid_key",
        &["SG."],
        r"SG\.[A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,}",
    ),
    rule(
        "google_api_key",
        &["AIza"],
        word!(r"AIza[A-Za-z0-9_-]{30,}"),
    ),
    rule(
        "aws_access_key",
        &["AKIA", "ASIA"],
        word!(r"(?:AKIA|ASIA)[A-Z0-9]{16,}"),
    ),
    rule(
        "jwt",
        &["eyJ"],
        r"eyJ[A-Za-z0-9_-]{5,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
    ),
    rule(
        "api_key",
        &["k_live_", "k_test_"],
        word!(r"[spr]k_(?:live|test)_[A-Za-z0-9]{10,}"),
    ),
    Rule {
        // A class name such as `sk-circle-bounce-delay` has only short, plain words.
        accepts: |key| {
            key.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                || key.split(['-', '_']).any(|word| word.len() >= 14)
        },
        ..rule("secret_key", &["sk-"], word!(r"sk-[A-Za-z0-9_-]{12,}"))
    },
    rule(
        "password_hash",
        &[
            "$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$8$", "$9$", "$y$", "$apr1$", "$argon2",
            "$krb5",
        ],
        r"\$(?:[15689y]|2[aby]|apr1|argon2[id]+|krb5[a-z]+)\$[A-Za-z0-9./$=,+@:_-]{28,}",
    ),
    Rule {
        accepts: is_token,
        ..rule(
            "webhook",
            &["hook"],
            r#"https://(?:hooks?\.[a-z0-9.]+/|[a-z0-9.-]+/(?:[a-z0-9-]+/){0,4}(?:web)?hook[a-z0-9]*/)([A-Za-z0-9_@/-]{20,})"#,
        )
    },
    rule(
        PRIVATE_KEY,
        &["AGE-SECRET-KEY-1"],
        r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    ),
    // Salesforce's, which has a sign in the middle.
    rule(
        VENDOR_TOKEN,
        &["00D"],
        word!(r"00D[A-Za-z0-9]{12,15}![A-Za-z0-9._]{60,}"),
    ),
    // Google's refresh token, which looks like a path.
    rule(VENDOR_TOKEN, &["1//0"], word!(r"1//0[A-Za-z0-9_-]{40,}")),
    // The body of an RSA key without its first and last line.
    rule(
        PRIVATE_KEY,
        &["IBAA", "IBAD"],
        word!(r"MII[A-Za-z0-9+/]{3}IBA[AD][A-Za-z0-9+/]{40,}(?:\r?\n *[A-Za-z0-9+/]{20,})*=*"),
    ),
    // "PRIVATE KEY" in base64, at each of its three alignments, as in a kube config.
    rule(
        PRIVATE_KEY,
        &["LS0tLS1CRU"],
        r"LS0tLS1CRU[A-Za-z0-9+/]{0,30}(?:UFJJVkFURS|BSSVZBVEU|QUklWQVRF)[A-Za-z0-9+/]{40,}=*",
    ),
    // The private part of a JSON web key.
    rule(
        PRIVATE_KEY,
        &["kty"],
        r#""(?:[dkpq]|d[pq]|qi)\\?": ?\\?"([A-Za-z0-9_-]{20,})"#,
    ),
    // `.netrc`, also in a diff or in JSON.
    password(
        &["machine", "default"],
        r#"(?:machine[ \t]+[A-Za-z0-9_-]*[.:][!-~]+?|machine localhost|(?m:^)default)(?:(?:[ \t\r\n+]|\\[nrt])+(?:login|account)[ \t]+[!-~]+?)*(?:[ \t\r\n+]|\\[nrt])+password[ \t]+"?([!#-\[\]-~]+)"#,
    ),
    // `.pgpass`: host, port, database, user, password.
    password(
        &[
            "432:", "433:", "439:", "543:", ":543", ":250", "000:", ":*:",
        ],
        r#"(?:(?m:^)|[ \t+"']|\\n)[A-Za-z0-9*._-]+:(?:[0-9]{4,5}|\*):[A-Za-z_*][A-Za-z0-9_-]*:[A-Za-z_*][A-Za-z0-9_.@-]*:((?:[!#-&(-\[\]-_a-~]|\\:)+)"#,
    ),
    // Go's and Oracle's connection strings.
    password(
        &["@tcp(", "@unix("],
        r#"[A-Za-z0-9_]:([!#-&(-9;-~]+)@(?:tcp|unix)\("#,
    ),
    password(
        &["sqlplus", "jdbc:oracle"],
        r"(?:sqlplus(?: -[A-Za-z]+)* |jdbc:oracle:[a-z]+:)[A-Za-z0-9_]+/([!#-&(-?A-~]+)",
    ),
    // SQL, in which a quote is doubled.
    password(
        &["IDENTIFIED", "identified", "Identified", "PASSWORD"],
        r#"(?:(?i-u:identified(?: with [a-z0-9_']+)? (?:by|as)(?: password)?)[ \t\r\n]+|PASSWORD FOR [!-~]+ ?= ?|[ (=]PASSWORD ?\(?)N?(?:'((?:[^'\n]|'')+)'|\\?"([^"\\\n ]+))"#,
    ),
    password(
        &["with password", "encrypted password", "login password"],
        r"(?:with|encrypted|login) password '([^'\n]+)'",
    ),
    likely_password(
        &["IDENTIFIED", "identified"],
        r"(?i-u:identified by) ([A-Za-z0-9_#$!@]+)",
    ),
    // A password that is piped or converted.
    password(
        &["password-stdin", "sudo -S", "chpasswd", "passwd --stdin"],
        r#"(?:echo|printf)(?: -n)? \\?["']?(?:[a-z]+:)?([!#-&(-\[\]-{}~]+)\\?["']? ?\| ?(?:[a-z][ -{]{0,120}--password-stdin|sudo -S|(?:sudo )?(?:chpasswd|passwd --stdin))"#,
    ),
    password(
        &["htpasswd -"],
        r#"htpasswd(?: -[A-Za-z]+)* -[A-Za-z]*b[A-Za-z]*(?: -[A-Za-z]+)* (?:[!-~]*[./][!-~]* )?[A-Za-z0-9_]+ ["']?([!#-&(-\[\]-~]+)"#,
    ),
    password(&[" pass:"], r#"-pass[a-z]* pass:["']?([!#-&(-\[\]-~]+)"#),
    password(
        &["-SecureString"],
        r#"ConvertTo-SecureString (?:-[A-Za-z]+ )*\\?["']([^"'\\\n]+)"#,
    ),
    password(
        &["requirepass", "masterauth"],
        r#"(?:(?m:^)\+?|--|\\n)(?:requirepass|masterauth) "?([!#-\[\]-~]+)"#,
    ),
    // A user and a password, as arguments of a call.
    likely_password(
        &["redential", "uth", "ogin", "onnect", "mysqli", "PDO"],
        r#"(?:[Cc]redentials?|[Aa]uth(?:enticate)?|[Ll]ogin|[Cc]onnect(?:ion)?|mysqli|PDO)=?\([ \r\n]*(?:[^,()\n]+,[ \r\n]*)??\\?["'][^"'\n]+["'],[ \r\n]*\\?["']([^"'\\\n]+)"#,
    ),
    likely_password(
        &["mysqli", "mysql_connect", "Sequelize"],
        r#"(?:mysqli?(?:_connect)?|Sequelize)\([^,()\n]+,[^,()\n]+, ?\\?["']([^"'\\\n]+)"#,
    ),
    likely_password(
        &["jwt."],
        r#"jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}\n]*\}|[^,(){\n]+), ?\\?["']([^"'\\\n]+)"#,
    ),
    // A literal that is wrapped or on the next line, and a YAML value behind an anchor or a tag.
    likely_password(
        &[
            "assw", "ASSW", "ecret", "ECRET", "oken", "OKEN", "_key", "Key", "_KEY",
        ],
        r#"(?i-u:passw(?:or)?d|secret|token|(?:api|secret|access)_?key)["']?(?:(?:: ?[A-Za-z&<>]+)? ?(?::?=|:)(?: *(?:[brLu@]|(?:String::from|\[\]byte|Secret[A-Za-z]*(?:::new|::from)?|Some|Buffer\.from|new String|bytes)\(b?)| *\(?\r?\n[+-]?[ \t]+)\\?["']([^"'\\\n]+)|: (?:&|!!?)[a-z_-]+ ["']?([!#-&(-\[\]-~]+))"#,
    ),
    // A password that is hashed, typed into a form or paired with its user.
    likely_password(
        &[
            "crypt",
            "hash",
            "Hash",
            "_password(",
            ").fill(",
            ").type(",
            "send_keys",
            "sendKeys",
            "WiFi.",
            "cred",
            "auth",
        ],
        r#"(?:(?:bcrypt\.(?:hash|compare)(?:Sync)?|hashpw|checkpw|password_hash|[Hh]ash_?[Pp]assword|make_password)\(b?|[Pp]assword[\]"'\\/i]{0,4}\)\.(?:fill|type|send_?[Kk]eys)\(|(?:WiFi\.begin|(?:creds|credentials|auth) ?[=:] ?)[(\[]\\?["'][^"'\n]+["'], ?)\\?["']([^"'\\\n]+)"#,
    ),
    // PHP's `var_dump`, a default in a Ruby block, and a header that nginx sets.
    likely_password(
        &["string(", ".fetch(", "_header "],
        r#"(?i-u:password|secret|token|api[_-]?key)(?:\\?["'](?:\]=>[ \r\n]+string\([0-9]+\)|\) \{) \\?["']([^"'\\\n]+)| "?([!#-:<-~]+)"?;)"#,
    ),
    // Settings and commands of single programs.
    likely_password(
        &[
            "bindpw",
            "rootpw",
            "AUTH ",
            "rabbitmqctl",
            "mc alias",
            " /p:",
            "sonar.login",
        ],
        r#"(?:(?:bindpw|rootpw)[ \t]+|(?:(?m:^)|> )AUTH |rabbitmqctl (?:add_user|change_password) [!-~]+ |mc alias set [!-~]+ [!-~]+ [!-~]+ |/u:[!-~]+ /p:|sonar\.login=)\\?["']?([!#-&(-\[\]-~]+)"#,
    ),
    // A licence key in groups.
    rule(
        NAMED_CREDENTIAL,
        &["key", "Key", "KEY"],
        r#"(?i-u:key)[ :="'`]{1,5}([A-Z0-9]{5,7}(?:-[A-Z0-9]{5,7}){3,7})"#,
    ),
    // A command whose argument is a secret by its place.
    likely_password(
        &[
            "--from-literal",
            "secret set",
            "vault login",
            "net use",
            "wpa_passphrase",
            "enable secret",
            "snmp-server",
        ],
        r#"(?:--from-literal[= ]["']?[A-Za-z0-9_.-]+=|secret set [!-~]+ (?:-b|--body|--value)[ =]|vault login |net user [!-~]+ |net use [ -~]*?/user:[!-~]+ |wpa_passphrase [!-~]+ |enable secret (?:[0-9] )?|snmp-server community )\\?["']?([!#-&(-\[\]-~]+)"#,
    ),
    // The last of a row's values, where the last column is a password.
    likely_password(
        &["password)", "PASSWORD)", "password`)"],
        r"(?i-u:password`?\) ?values ?\()[^()\n]*'([^'\n]+)'\)",
    ),
    // A key or a signature in a query.
    likely_password(
        &["key=", "sig=", "ignature="],
        r#"(?:[?&](?:key|sig|[A-Za-z-]*[Ss]ignature)=|oauth_signature="?)([A-Za-z0-9%._+/=-]{16,})"#,
    ),
    // A name and its value, escaped for a URL or for HTML, or as an element with attributes.
    likely_password(
        &["%3D", "&quot;", "assword "],
        r#"(?i-u:password|secret|token|api_?key)(?:%3D([A-Za-z0-9._-]+)|(?:&quot;: ?&quot;| [A-Za-z]+="[^"<>\n]*">)([^&<\n]+))"#,
    ),
    // A user and a password, in prose.
    likely_password(
        &["ogin", "og in", "ign in", "redentials"],
        r"(?i-u:login:|credentials:|(?:log ?in|sign in) (?:with|as)) `?[A-Za-z0-9_.@-]+`? ?/ ?`?([!#-&(-+\--_a-~]*[!#-&(-+0-9A-Za-z])",
    ),
    hinted_password(
        &["admin", "root", "@"],
        r"(?:admin|root|@[a-z0-9-]+\.[a-z.]+)(?::| / )([A-Za-z0-9!#$@^*_-]+)",
    ),
    // A value before the words that say what it is, or before the command that stores it.
    hinted_password(
        &[" as ", " is "],
        r#"([A-Za-z0-9!#$@^*_-]+)[`"']? (?:as|is) (?:the|your|my|our) (?:[A-Za-z]+ ){0,2}(?:password|passphrase|secret|token|API key)"#,
    ),
    hinted_password(
        &["echo ", "printf "],
        r#"(?:echo|printf)(?: -n| '%s')? \\?["']?([A-Za-z0-9!#$@^*_-]+)\\?["']? ?[|>][ -~]{0,60}(?i-u:secret|passw|token|login)"#,
    ),
    // A link that lets its bearer in.
    hinted_password(
        &[
            "code=",
            "appid=",
            "token/",
            "password/",
            "reset/",
            "invite/",
        ],
        r"(?:[?&](?:code|appid)=|[/-](?:token|password|reset|invite)/)([A-Za-z0-9_-]+)",
    ),
    // Session cookies without their header, and a line of a cookie jar.
    likely_password(
        &["sessionid=", "SESSIONID=", "SESSID=", "sid=", "session="],
        r"(?:sessionid|SESSIONID|SESSID|\.sid|_session)=([A-Za-z0-9%._+/=-]{12,})",
    ),
    Rule {
        accepts: |value| !is_ordinary(value),
        ..rule(
            NAMED_CREDENTIAL,
            &["TRUE\t", "FALSE\t"],
            r"\t(?:TRUE|FALSE)\t[0-9]+\t[!-~]+\t([!-~]{8,})",
        )
    },
];

pub(super) const CREDENTIAL_URL: &str = "credential_url";

static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

/// Finds all rules' keywords in one pass; the list maps each to its rule.
static KEYWORDS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let (keywords, rules): (Vec<&str>, Vec<usize>) = RULES
        .iter()
        .enumerate()
        .flat_map(|(index, rule)| rule.keywords.iter().map(move |word| (*word, index)))
        .unzip();
    let finder = AhoCorasick::new(keywords).expect("the keywords are few and short");
    (finder, rules)
});

pub(super) fn kinds() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|rule| rule.kind)
}

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    let (finder, rule_of) = &*KEYWORDS;
    let mut wanted = [false; RULES.len()];
    for keyword in finder.find_overlapping_iter(text) {
        wanted[rule_of[keyword.pattern().as_usize()]] = true;
    }
    for (index, rule) in RULES.iter().enumerate().filter(|(i, _)| wanted[*i]) {
        let pattern =
            PATTERNS[index].get_or_init(|| Regex::new(rule.pattern).expect("a tested pattern"));
        let secrets = pattern
            .captures_iter(text)
            .filter_map(|groups| groups.get(1).or(groups.get(2)).or(groups.get(0)))
            .filter(|secret| (rule.accepts)(secret.as_str()));
        found.extend(secrets.map(|secret| Found::new(secret.range(), rule.kind)));
    }
}

/// The password of `user:password`, unless it is a variable or a port before a query.
pub(super) fn url_password(login: &str) -> Option<&str> {
    let (_, password) = login.split_once(':')?;
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_port.starts_with('?') && after_port.contains('=');
    (password.len() > 2 && !is_port && !is_placeholder(password)).then_some(password)
}

/// Tells `user:pa/ss` from the `host:8080/path` before an at sign.
fn has_slashed_password(login: &str) -> bool {
    let start = url_password(login).and_then(|password| password.split_once('/'));
    start.is_some_and(|(port, _)| {
        let is_port = (2..=5).contains(&port.len()) && port.bytes().all(|b| b.is_ascii_digit());
        let is_variable =
            port.eq_ignore_ascii_case("port") || (!port.is_empty() && is_placeholder(port));
        !is_port && !is_variable && !login.ends_with('/')
    })
}

/// Tells a token from the next word of "Bearer authentication".
fn is_bearer_token(word: &str) -> bool {
    let word = word.trim_end_matches('.');
    word.len() >= 16 || word.bytes().skip(1).any(|b| !b.is_ascii_lowercase())
}
