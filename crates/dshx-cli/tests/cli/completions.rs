use dshx_testkit::TestHome;

use crate::support::{Ran, dshx};

#[test]
fn bash_completes_commands_and_flags() {
    let home = TestHome::new();
    let script = dshx(&home, &home.path(), &["completions", "bash"])
        .exits(0)
        .stdout;
    std::fs::write(home.path().join("dshx.bash"), script).unwrap();
    let press_tab = r#". ./dshx.bash
        COMP_WORDS=(dshx ado); COMP_CWORD=1; _dshx dshx ado dshx; echo "${COMPREPLY[*]}"
        COMP_WORDS=(dshx compare --prot); COMP_CWORD=2; _dshx dshx --prot compare; echo "${COMPREPLY[*]}""#;
    let ran: Ran = home
        .command("bash")
        .args(["-c", press_tab])
        .output()
        .unwrap()
        .into();
    assert_eq!(ran.exits(0).stdout, "adopt\n--protect\n");
}
