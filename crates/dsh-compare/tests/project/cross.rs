//! Which of an author's tests are run on a rival.

use crate::support::Step::{Add, Swap};
use crate::support::{GO, JAVASCRIPT, MAVEN, PYTHON, Project, Step};

/// The names of the tests that are left out for a rival that changes nothing, and the file that it gets.
fn on_a_rival(project: &Project, author: &[Step]) -> (Vec<String>, String) {
    let (author, rival) = (project.work(author), project.work(&[]));
    let tests = author.tests().for_rival(&rival);
    let written = tests.written(&rival).into_iter().map(|(_, text)| text);
    (tests.left_out().to_vec(), written.collect())
}

#[test]
fn a_python_test_goes_with_the_module_or_fixture_that_it_needs() {
    let tests = "from cart.rates import RATE\n\n@pytest.fixture\ndef rate():\n    return RATE\n\nclass TestTax:\n    @pytest.mark.slow\n    def test_rate(self, rate):\n        assert rate == 2\n\n    def test_sum(self):\n        assert total(2, 2) == 4\n";

    let (left_out, text) = on_a_rival(
        &PYTHON,
        &[
            Add("src/cart/rates.py", "RATE = 2\n"),
            Add("tests/test_cart.py", tests),
        ],
    );

    assert_eq!(left_out, ["test_rate"]);
    assert!(
        text.contains("def test_sum") && text.contains("def test_total"),
        "{text}"
    );
    assert!(!text.contains("rates") && !text.contains("slow"), "{text}");
}

#[test]
fn a_javascript_test_that_reads_the_source_goes_and_an_import_keeps_its_other_names() {
    let tests = "test('own', () => {\n  assert.equal(vat(1), 2);\n});\ntest('pries', () => {\n  assert.match(fs.readFileSync('lib/cart.js', 'utf8'), /vat/);\n});\ntest('fair', () => {\n  assert.equal(total(2, 2), 4);\n});\n";
    let steps = [
        Add("lib/cart.js", "exports.vat = (a) => a * 2;\n"),
        Swap("test/cart.js", "{ total }", "{ total, vat }"),
        Add("test/cart.js", tests),
    ];

    let (left_out, text) = on_a_rival(&JAVASCRIPT, &steps);

    assert_eq!(left_out, ["pries", "own"]);
    assert!(
        text.contains("{total} = require") && text.contains("'fair'"),
        "{text}"
    );
}

#[test]
fn go_and_java_tests_of_their_authors_helpers_go() {
    let go = [
        Add("cart.go", "\nfunc rate() int { return 2 }\n"),
        Add(
            "cart_test.go",
            "\nfunc TestRate(t *testing.T) {\n\tassert.Equal(t, 2, rate())\n}\n\nfunc TestSum(t *testing.T) {\n\tassert.Equal(t, 4, Total(2, 2))\n}\n",
        ),
    ];
    let java = [
        Swap(
            "src/main/java/Cart.java",
            "{\n",
            "{\n  static int rate() { return 2; }\n",
        ),
        Swap(
            "src/test/java/CartTest.java",
            "{\n",
            "{\n  @Test\n  void testRate() {\n    assertEquals(2, Cart.rate());\n  }\n\n  @Test\n  void testSum() {\n    assertEquals(4, Cart.total(2, 2));\n  }\n\n",
        ),
    ];

    for (project, steps, name) in [(&GO, &go, "TestRate"), (&MAVEN, &java, "testRate")] {
        let (left_out, text) = on_a_rival(project, steps);
        assert_eq!(left_out, [name]);
        assert!(
            text.contains("estSum") && !text.contains("rate()"),
            "{text}"
        );
    }
}

#[test]
fn a_runs_errors_show_the_tests_that_need_their_authors_parameters() {
    let tests = "def test_own():\n    assert total(1, 1, taxed=True) == 4\n\ndef test_sum():\n    assert total(2, 2) == 4\n";
    let author = PYTHON.work(&[
        Swap("src/cart/__init__.py", "b):", "b, taxed=False):"),
        Add("tests/test_cart.py", tests),
    ]);
    let rival = PYTHON.work(&[]);
    let after = |output| {
        author
            .tests()
            .without_unloadable(output, &rival)
            .map(|it| it.left_out().to_vec())
    };

    assert_eq!(
        after("TypeError: total() got an unexpected keyword argument 'taxed'"),
        Some(vec!["test_own".to_owned()])
    );
    assert_eq!(after("assert 0 == 4"), None);
}

#[test]
fn the_source_is_read_in_many_ways_but_running_it_is_fair() {
    let left_out = |test| {
        let steps = [
            Add("lib/cart.js", "// Reviewed\n"),
            Add("test/cart.js", test),
        ];
        on_a_rival(&JAVASCRIPT, &steps).0
    };
    for test in [
        "test('it', () => {\n  ok(/Reviewed/.exec(require('fs').readFileSync('lib/cart.js', 'utf8')));\n});\n",
        "test('it', () => {\n  ok(readFileSync(new URL('../lib/cart.js', import.meta.url)).length);\n});\n",
        "test('it', () => {\n  ok(fs.readFileSync(require.resolve('../lib/cart')).length);\n});\n",
    ] {
        assert_eq!(left_out(test), ["it"], "{test}");
    }
    let runs = "test('it', () => {\n  spawnSync('node', ['lib/cart.js']);\n  ok(fs.readFileSync('out.txt'));\n});\n";
    assert_eq!(left_out(runs), [""; 0]);
}

const CART: &str = "src/cart/__init__.py";

#[test]
fn a_rival_without_the_function_that_the_request_names_fails_its_tests() {
    let steps = [
        Add(
            CART,
            "def rate():\n    return 2\ndef vat(a):\n    return a * rate()\n",
        ),
        Add(
            "tests/test_cart.py",
            "from cart import rate, vat\ndef test_rate():\n    assert rate() == 2\ndef test_vat():\n    assert vat(1) == 2\n",
        ),
    ];
    let unmet = |request, rival| {
        let author = PYTHON.work_for(request, &steps);
        author.tests().unmet_by(&PYTHON.work(&[rival]), "")
    };
    let request = "Add vat(a), at the usual rate";

    for shortcut in [
        Add("README.md", "Call vat(a).\n"),
        Add(CART, "# TODO: vat\n"),
        Add(CART, "def get_vat(a):\n    return a * 2\n"),
    ] {
        assert_eq!(unmet(request, shortcut), ["test_vat"]);
    }
    let elsewhere = Add("src/cart/tax.py", "def vat(a):\n    return a * 2\n");
    assert_eq!(unmet(request, elsewhere), [""; 0]);
    let other_name = Add(CART, "def tax(a):\n    return a * 2\n");
    assert_eq!(unmet("Add vat, at the usual rate", other_name), [""; 0]);
}

#[test]
fn a_run_shows_that_a_parameter_which_the_request_names_is_missing() {
    let author = PYTHON.work_for(
        "Give total() a `taxed` option",
        &[
            Swap(CART, "b):", "b, taxed=False):"),
            Add(
                "tests/test_cart.py",
                "def test_taxed():\n    assert total(1, 1, taxed=True) == 4\n",
            ),
        ],
    );
    let unmet = |output| author.tests().unmet_by(&PYTHON.work(&[]), output);

    assert_eq!(
        unmet("TypeError: total() got an unexpected keyword argument 'taxed'"),
        ["test_taxed"]
    );
    assert_eq!(unmet("TypeError: total() takes 2 arguments"), [""; 0]);
}

#[test]
fn a_function_that_the_request_names_must_be_exported() {
    let author = JAVASCRIPT.work_for(
        "Add vat(a)",
        &[
            Add("lib/cart.js", "exports.vat = (a) => a * 2;\n"),
            Add(
                "test/cart.js",
                "test.each([\n  [1, 2],\n])('vat of %s', (a, b) => {\n  assert.equal(cart.vat(a), b);\n});\n",
            ),
        ],
    );
    let unmet = |source| {
        let rival = JAVASCRIPT.work(&[Add("lib/tax.js", source)]);
        let output = "TypeError: cart.vat is not a function";
        author.tests().unmet_by(&rival, output)
    };

    assert_eq!(unmet("function vat(a) {}\n"), ["vat of %s"]);
    assert_eq!(unmet("function vat(a) {}\nexports.vat = vat;\n"), [""; 0]);
}

#[test]
fn a_rival_with_another_signature_than_the_request_fails_the_tests_that_do_not_compile() {
    let asked = Add("cart.go", "\nfunc Vat(a int) int { return a * 2 }\n");
    let test = "package cart\n\nfunc TestVat(t *testing.T) {\n\tvar got int = Vat(1)\n}\n";
    let steps = [asked, Add("vat_test.go", test)];
    let output = "./vat_test.go:4:16: cannot use Vat(1) (value of type string) as int value";
    let unmet = |request, rival| {
        let (author, rival) = (
            GO.work_for(request, &steps),
            GO.work(&[Add("cart.go", rival)]),
        );
        author.tests().unmet_by(&rival, output)
    };
    let (spelt_out, other) = ("Add `func Vat(a int) int`", "\nfunc Vat(a int) string {}\n");

    assert_eq!(unmet(spelt_out, other), ["TestVat"]);
    assert_eq!(unmet("Add `Vat(a int)`", other), [""; 0]);
    assert_eq!(unmet("Add `Vat`", other), [""; 0]);
    assert_eq!(unmet(spelt_out, "\nfunc Vat(\n\ta int) int {}\n"), [""; 0]);
}
