//! Which names say that their value is a secret.

use super::value::listed;

pub(super) const FOREIGN_PASSWORDS: [&str; 10] = [
    "密码",
    "密碼",
    "口令",
    "授权码",
    "パスワード",
    "비밀번호",
    "пароль",
    "Пароль",
    "contraseña",
    "Contraseña",
];
pub(super) const CHINESE_KEYS: [&str; 8] = [
    "密钥", "秘钥", "密鑰", "金鑰", "私钥", "令牌", "凭证", "凭据",
];

/// A word ending in one of these names a secret, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "token secret password passwd passphrase apikey accesskey secretkey \
    privatekey passwort credential credentials authorization dbpass dbpwd dbpw userpass \
    adminpass rootpass mailpass smtppass ftppass passwrd pasword paswrd paswd pssword psswrd psswd \
    psword pswrd pswd userpwd authtok kennwort wachtwoord motdepasse contrasena senha";

/// These name a secret only beside another word: `DB_PASS`, but not `PWD`.
const SECRET_IN_COMPANY: &str = "pass pwd pw pat auth cookie salt";

/// In code, `key` is a secret only after one of these.
const SECRET_KEYS: &str = "api access secret private auth signing encryption master license \
    client account app service subscription admin deploy preshared shared";

/// Not even a variable's `KEY` is a secret after one of these.
const OPEN_KEYS: &str = "public publishable primary foreign sort partition cache storage config \
    idempotency pub site host socket";

/// A last word that says the value is about a secret, or is a plain setting.
const DESCRIPTIONS: &str = "file path dir directory folder home sock socket url uri endpoint host \
    hostname domain origin port id name user username email env environment type kind mode level \
    method provider model region zone timezone locale version count limit length size ttl timeout \
    expiry enabled required header prefix field label pattern regex format helper command cmd \
    title description identifier bucket database db";

/// Whether an environment variable of this name is taken to hold a secret.
///
/// ```
/// use dsh_evidence::redact::is_secret_name;
///
/// assert!(is_secret_name("DEEPSEEK_API_KEY") && is_secret_name("PGPASSWORD"));
/// assert!(!is_secret_name("SSH_AUTH_SOCK") && !is_secret_name("MAX_TOKENS"));
/// ```
pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    // git's `GIT_CONFIG_KEY_0` is among the open keys.
    let is_key = |at: usize| words[at] == "key" && at > 0 && !listed(OPEN_KEYS, &words[at - 1]);
    !is_description(name) && (0..words.len()).any(|at| is_secret_word(&words, at) || is_key(at))
}

/// Whether a name in code or data holds a secret. Lower-case names must end in
/// the telling word, as code is full of names like `token_stream`.
pub(super) fn holds_credential(name: &str) -> bool {
    if !name.is_ascii() {
        return (FOREIGN_PASSWORDS.iter().chain(&CHINESE_KEYS)).any(|word| name.ends_with(word));
    }
    if is_upper_case(name) {
        return is_secret_name(name);
    }
    let mut words = words(name);
    words.pop_if(|last| listed("value base prod data confirmation", last));
    words
        .len()
        .checked_sub(1)
        .is_some_and(|last| is_secret_word(&words, last))
}

/// Whether a name is short for a secret's, but has other uses too: `PWD`, or `renderpass`.
pub(super) fn may_hold_credential(name: &str) -> bool {
    let words = words(name);
    let is_short =
        |word: &String| (word.ends_with("pass") || word.ends_with("pwd")) && word != "bypass";
    matches!(&words[..], [word] if listed("pw auth passwords psk", word))
        || words.last().is_some_and(is_short)
}

/// Whether a name has a secret's word anywhere, as `password_old` and `tokenForTests` have.
pub(super) fn mentions_credential(name: &str) -> bool {
    let tells = |word: &String| word.starts_with("passw") || listed("secret token", word);
    let words = words(name);
    let hints = |last: usize| {
        listed(
            "creds key keys passcode pin psk secrets tokens",
            &words[last],
        ) && !is_open(&words, last)
    };
    (words.iter().any(tells) || words.len().checked_sub(1).is_some_and(hints))
        && !is_description(name)
}

/// Whether the word at `at` is a key that is no secret, such as a public or a cache key.
pub(super) fn is_open(words: &[String], at: usize) -> bool {
    words[at].starts_with("pub")
        || words[..at]
            .last()
            .is_some_and(|word| listed(OPEN_KEYS, word))
}

/// Whether the name is that of a plain setting, such as `DB_HOST` or `TOKEN_FILE`.
pub(super) fn is_description(name: &str) -> bool {
    words(name)
        .last()
        .is_some_and(|last| listed(DESCRIPTIONS, last))
}

pub(super) fn is_upper_case(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii_lowercase())
}

fn is_secret_word(words: &[String], at: usize) -> bool {
    let word = &words[at];
    SECRET_ENDINGS.split(' ').any(|end| word.ends_with(end))
        || (at > 0 && listed(SECRET_IN_COMPANY, word))
        || (at > 0 && word == "key" && listed(SECRET_KEYS, &words[at - 1]))
}

/// The lower-case words of `snake_case`, `kebab-case` or `camelCase`, without digits.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_ascii_alphabetic() {
            let continues = previous.is_ascii_uppercase()
                || (previous.is_ascii_lowercase() && c.is_ascii_lowercase());
            match words.last_mut() {
                Some(word) if continues => word.push(c.to_ascii_lowercase()),
                _ => words.push(c.to_ascii_lowercase().to_string()),
            }
        }
        previous = c;
    }
    words
}
