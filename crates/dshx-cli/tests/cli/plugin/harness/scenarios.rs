//! Browser tests that share one DSH Web and one Chromium.

/// Makes a test `browser::NAME` of each `fn NAME(&Harness, &mut Web)`.
///
/// They run in the order given, on one page of the `Harness` that the first function returns.
/// `NAME needs OTHER` says that a scenario starts from what another one leaves.
macro_rules! browser_tests {
    ($harness:ident: $($name:ident $(needs $need:ident)?),+ $(,)?) => {
        mod browser {
            use dshx_testkit::Scenarios;

            fn played() -> Scenarios {
                let name = concat!(module_path!(), ".json").replace("::", "-");
                let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                Scenarios::played(&file, |scenarios| {
                    let dsh = super::$harness();
                    let mut web = dsh.web();
                    scenarios.run("starts", &[], || {});
                    $(
                        let needs = [$(stringify!($need))?];
                        if !scenarios.run(stringify!($name), &needs, || super::$name(&dsh, &mut web)) {
                            // A new page has no dialog left open to get in the next one's way.
                            web.step("driver", "open", serde_json::json!({}));
                        }
                    )+
                })
            }

            fn report(name: &str) {
                if let Err(why) = played().outcome(name) {
                    panic!("{why}\nRun this test alone to see the output of DSH too.");
                }
            }

            /// Nextest runs this one early, and the others once it has played them all.
            #[test]
            fn starts() {
                report("starts");
            }

            $(
                #[test]
                fn $name() {
                    report(stringify!($name));
                }
            )+
        }
    };
}

pub(crate) use browser_tests;
