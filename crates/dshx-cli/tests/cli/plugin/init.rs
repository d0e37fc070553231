//! The chat's offer of `dshx init`.

use serde_json::json;

use super::harness::Harness;

const CHECK: &str = "python3 -m unittest";
const TEST: &str = "import unittest\n\nclass Cart(unittest.TestCase):\n    def test_total(self):\n";

#[test]
fn the_chat_finds_the_check_proves_it_and_writes_it() {
    let answer = json!([{ "text": "Done." }]);
    let dsh = Harness::new(json!({ "one": answer, "two": answer }));
    let write_test = |body: &str| {
        dsh.repo
            .write("test_cart.py", format!("{TEST}        {body}\n"))
    };
    dsh.repo.write("cart.py", "TOTAL = 2\n");
    write_test("pass");
    dsh.repo.commit("Add the cart");
    let mut web = dsh.web();

    web.step("init", "offered", json!({ "check": CHECK }));
    web.step("init", "refused", json!({ "cause": "does no worse" }));
    assert!(!dsh.repo.path().join("dshx.toml").exists());

    write_test("self.assertEqual(__import__('cart').TOTAL, 3)");
    let outcome = web.step("init", "proven", json!({ "check": CHECK }));
    let outcome = outcome.as_str().unwrap();
    for fact in ["0 passed, 1 failed", "noticed", "in the sandbox"] {
        assert!(outcome.contains(fact), "{outcome}");
    }
    assert!(dsh.repo.read("dshx.toml").contains(CHECK));
    assert!(dsh.model.requests_for("one").is_empty());

    web.step("init", "roundUsesItUnasked", json!({}));
}
