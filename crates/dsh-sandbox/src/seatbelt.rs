//! A sandbox as a Seatbelt profile. In a profile, the last rule that matches wins.

use std::ffi::OsString;

use crate::Sandbox;
use crate::sandbox::Rule;

pub(crate) const PROGRAM: &str = "/usr/bin/sandbox-exec";

const START: &str = r#"(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath "/dev"))
(deny appleevent-send)
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.coreservices.launchservicesd"))
(deny network-outbound (remote unix-socket))
"#;
const NETWORK_ON: &str = r#"(allow network-outbound (literal "/private/var/run/mDNSResponder"))
"#;
const NETWORK_OFF: &str = r#"(deny network-outbound (remote ip "*:*"))
(allow network-outbound (remote ip "localhost:*"))
"#;

pub(crate) fn prefix(sandbox: &Sandbox) -> Vec<OsString> {
    let mut profile = START.to_owned();
    profile += if sandbox.has_network() {
        NETWORK_ON
    } else {
        NETWORK_OFF
    };
    let mut words = vec![OsString::from(PROGRAM)];
    for (index, (path, rule)) in sandbox.rules.iter().enumerate() {
        // As a parameter, a path needs no quoting.
        let mut parameter = OsString::from(format!("-DP{index}="));
        parameter.push(path);
        words.push(parameter);
        let below = format!("(subpath (param \"P{index}\"))");
        profile += &match rule {
            // Metadata stays, or no path through a hidden folder could be resolved.
            Rule::Hidden => format!("(deny file-read-data file-write* {below})\n"),
            _ if rule.is_writable() => {
                format!("(allow file-read-data file-write* network-outbound {below})\n")
            }
            _ => format!("(allow file-read-data {below})\n(deny file-write* {below})\n"),
        };
    }
    words.extend(["-p".into(), profile.into(), "--".into()]);
    words
}
