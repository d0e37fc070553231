//! What an output says in words, for the many calls whose status is hidden or was never recorded.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::fingerprint::ends;

/// An answer up to this size is a message; a longer one may use any word for anything.
const BRIEF_BYTES: usize = 320;
/// How many closing lines can hold a verdict.
const CLOSING_LINES: usize = 8;

/// Each pattern is a list of alternatives. `\b`, `\w` and letter case are ASCII, which keeps it fast.
macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $flags:literal [$($alternative:literal),+ $(,)?];)+) => {$(
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| {
            RegexBuilder::new(&format!("{}{}", $flags, [$($alternative),+].join("|")))
                .unicode(false)
                .build()
                .expect(stringify!($name))
        });
    )+};
}

patterns! {
    /// Lines that an agent's harness puts around a command's output.
    WRAPPING = "(?i)" [
        r"^\[(exit code|status|killed|the command|command|current working|python interpreter)",
        r"^(error:|output:|\(no output\)|</?output>)$",
        r"^wall time:",
    ];
    EXIT_CODE = "(?i)" [
        r"^\W*(?:[a-z ]{0,24} )?(?:exit(?:ed with)?[ _](?:code|status)|return ?code|退出码)(?:\W|：){0,3}(\d{1,3})\b",
    ];
    CRASH = "(?m)" [
        r"^(Traceback \(most|panic: |Exception in thread )",
        r"^thread .* panicked at ",
        r"Segmentation fault",
    ];
    /// What compilers, test runners and shells print only for a failure.
    FAILURE = "(?m)" [
        r"^\s*(FAIL|--- FAIL|\[?ERROR[ :\]]|E   |error[:\[]|fatal:|not ok |npm (ERR!|error))",
        r"^\s*(test result: FAILED|BUILD FAILED|DO \*NOT\* COMMIT|g?make.*\*\*\*)",
        r"^\s*[\w.]*(Error|Exception)(:|\r?$)",
        r"^HTTP(/\S+)? [45]\d\d\b",
        r": error\b|: No module named",
        r"(command not found|No such file or directory)\r?$",
    ];
    /// Words that tell of a failure unless the line is a pass or a warning.
    COMPLAINT = "(?i)" [
        r"\b(fail(ed|s|ures?|ing)?|fatal|aborted|crashed|killed|mismatch|errno|conflict)\b",
        r"\b(refused|rejected|denied|forbidden|unauthorized|unreachable|unavailable|invalid|unexpected)\b",
        r"\b(cannot|can't|could not|couldn't|unable to|not found|no such|no match(es|ing)?|must be unique)\b",
        r"\b(did|does) not (appear|apply|exist|match)",
        r#"(^|[\[:"\]] ?|\d )(errors?|exception)\b($|[^.])|\b(error|exception)( ?:|$)"#,
        r"✗|✘|✖|❌",
        r"错误|失败|无法|异常|未找到|找不到|不存在|拒绝|報錯|报错|錯誤|失敗|エラー|오류|실패",
        r"fehler\b|fehlgeschlagen|erreur|(É|é)chec|échou|fall(ó|o\b)|falhou|(О|о)шибка",
    ];
    /// A complaint's word where there is nothing to complain of.
    NONE = "(?i)" [
        r#"(errors?|fail\w*|错误|失败)"?(\s|[:=]|：)*(0|null|false|none|\[\]|"")($|[^\w.])"#,
        r"\b(0|no|without) (\w+ )?(errors?|fail\w*)|\b0 ?个?(错误|失败)|(没有|无)错误",
    ];
    HARMLESS = "(?i)" [
        r"^(✓|✔|√|ok\b|pass\b)|\b(ok|passed)( +\[ *\d+%\])?$",
        r"^\W*(npm )?(warn|note\b|info\b|debug\b|hint\b)|warning:|\d warnings?\)|警告",
    ];
    PASS = "(?i)" [r"\b(passed|passing|succeeded|success(ful(ly)?)?)\b|^ok\b|: ok\b|通过|成功"];
    /// The numbers of a summary, as `Failures: 3` and as `3 failed`.
    LABELLED_COUNT = "(?i)" [
        r"(?:\b(?:failures|failed|errors)\s*[:=]|^(?:#|ℹ) fail|失败(?::|：)?)\s*(\d{1,9})(?:$|[^\w.:])",
    ];
    COUNT = "" [
        r"(?:^|[,;:=|.!] |  |\(|(?:[Ff]ound|with|to) )(\d{1,9}) (?:(?:[a-z]+ )?(?:fail|error)|Error\(s\)|个(?:测试)?(?:失败|错误))",
    ];
    /// What file tools of the shell say about themselves, as opposed to what they quote.
    TOOL_COMPLAINT = "(?m)" [
        r"\A(sed|patch|cp|mv|rm|cat|ls|bash|sh|error|fatal): ",
        r"\A.*(command not found|No such file or directory)\r?$",
        r"^Hunk #\d+ FAILED",
    ];
    /// Someone said no. A server or a file system that says so is an ordinary failure.
    DENIAL = "(?i)" [
        r"\b(user|policy|sandbox|hook|operator|reviewer|approval|permission (to|for|request)) .{0,60}\b(denied|rejected|declined|refused|blocked|cancell?ed|not (want|approve|grant))",
        r"\buser (denied|rejected|declined|refused|cancell?ed|aborted|interrupted|doesn't want)",
        r"\b(denied|rejected|declined|refused|blocked|cancell?ed|aborted|interrupted|not (allowed|permitted))\b.{0,40}\b(by (the )?user|policy|sandbox|hook|mode|this session)\b",
        r"^\W*(error: )?((permission|access|approval|request|command|operation|(tool )?call) )?(was )?(denied|rejected|declined|blocked|cancell?ed|not allowed)($|[.:\]])",
        r"\bcall (was )?aborted|\brequested permissions? to .*(not|n't) granted",
        r"\b(requires|needs) (\w+ )?approval|^\W*(error: )?\[sandbox",
        r"用户.{0,12}(拒绝|取消|未批准|未授权)|(策略|沙箱).{0,24}(拒绝|阻止|禁止|不允许)|(操作|调用|命令|权限).{0,6}被.{0,12}(拒绝|阻止|取消)",
    ];
    /// The same for a call that is known not to have run.
    REFUSAL = "(?i)" [r"^[^`]*(denied|rejected|declined|not allowed|approval|cancell?ed|aborted|blocked)"];
    /// The harness's own word that it stopped waiting.
    CUT_OFF = "(?i)" [
        r"^\W*(error: )?(timed out|still running after)|command timed out|timed out and has been killed|命令.{0,6}超时",
    ];
    TIMEOUT = "(?i)" [
        r"timed[ -]out|\btime ?out (after|of \d|exceeded|expired|reached|\d+ ?m?s)|^\W*(error: )?timeout\W*($|:)",
        r"Timeout(Error|Expired|Exception)|ETIMEDOUT|(deadline|time limit) exceeded|exceeded .{0,20}time(out| limit)|due to (a )?timeout",
        r"超时|タイムアウト|Zeitüberschreitung",
    ];
    LIVE = "(?i)" [
        r"(\b|_)(running|pending|queued|waiting|building|starting|stopping|processing|deploying|in[ _-]progress|not (yet )?(ready|finished|done))\b",
        r"no new output|运行中|正在|进行中|处理中|排队|等待|実行中",
    ];
    OVER = "(?i)" [r"\b(not running|done|completed?|finished|exited|succeeded|stopped|ok)\b|已完成|已结束"];
    STATE = "(?i)" [r#"(?:status|state|phase|状态)["']?\s*(?:[:=]|：)\s*["']?([^"',\]\n]{1,24})"#];
    NOTHING_FOUND = "(?i)" [
        r"^(0|\[\]|none|not found\.?)?$|^\(?(no|0|found (0|no)) (\w+ )?(match|file|result|hit|occurrence)",
        r"^(nothing|未找到|没有|找不到|无匹配|无结果)",
    ];
    ACKNOWLEDGEMENT = "(?i)" [
        r"^(ok|done|success|saved|applied|true)[.!]?$",
        r"^(active|enabled|healthy|ready|up|pong)[.!]?$",
    ];
}

fn is(pattern: &Regex, text: &str) -> bool {
    pattern.is_match(text.as_bytes())
}

fn captured<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    // Captures are slow, and most texts have none.
    is(pattern, text)
        .then(|| pattern.captures_iter(text.as_bytes()))
        .into_iter()
        .flatten()
        .filter_map(|found| text.get(found.get(1)?.range()))
}

/// The two ends of an output, which is all that is read of it.
#[derive(Clone, Copy)]
pub(crate) struct Wording<'a> {
    head: &'a str,
    /// The same as `head` if that is all of it.
    tail: &'a str,
    is_whole: bool,
}

impl<'a> Wording<'a> {
    pub fn of(output: &'a str) -> Self {
        let [head, tail] = ends(output.trim());
        Wording {
            head,
            tail: if tail.is_empty() { head } else { tail },
            is_whole: tail.is_empty(),
        }
    }

    pub fn is_brief(self) -> bool {
        self.is_whole && self.head.len() <= BRIEF_BYTES
    }

    fn own_lines(text: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
        text.lines()
            .map(str::trim)
            .filter(|line| !(line.is_empty() || is_wrapping(line)))
    }

    fn first_line(self) -> &'a str {
        Self::own_lines(self.head).next().unwrap_or_default()
    }

    fn closing_lines(self) -> impl Iterator<Item = &'a str> {
        Self::own_lines(self.tail).rev().take(CLOSING_LINES)
    }

    fn last_line(self) -> &'a str {
        self.tail.lines().next_back().unwrap_or_default()
    }

    fn anywhere(self, pattern: &Regex) -> bool {
        is(pattern, self.tail) || !self.is_whole && is(pattern, self.head)
    }

    /// The status that a harness states in the first line or the last.
    pub fn exit_code(self) -> Option<i32> {
        [self.last_line(), self.head.lines().next()?]
            .into_iter()
            .find_map(|line| captured(&EXIT_CODE, line).next()?.parse().ok())
    }

    pub fn opens_with_error(self) -> bool {
        ["ERROR:\n", "Error: ", "error: ", "<tool_use_error>"]
            .iter()
            .any(|start| self.head.starts_with(start))
    }

    pub fn opens_with_complaint(self) -> bool {
        is_complaint(self.first_line())
    }

    pub fn is_tool_complaint(self) -> bool {
        is(&TOOL_COMPLAINT, self.head)
    }

    pub fn is_denial(self, has_not_run: bool) -> bool {
        let line = self.first_line();
        (has_not_run || self.is_brief()) && is(&DENIAL, line) || has_not_run && is(&REFUSAL, line)
    }

    pub fn ends_in_sandbox_notice(self) -> bool {
        self.tail.contains("[sandbox: ")
    }

    pub fn was_cut_off(self) -> bool {
        let edges = self.tail.lines().rev().take(3);
        edges
            .chain(self.head.lines().take(1))
            .any(|line| is(&CUT_OFF, line) && !is(&HARMLESS, line.trim()))
    }

    /// A timeout is the whole story, not one failed test among others.
    pub fn shows_timeout(self) -> bool {
        self.closing_lines()
            .take(2)
            .any(|line| is(&TIMEOUT, line) && !is(&HARMLESS, line))
            && self.failure_count().is_none()
            && !self.shows_pass()
    }

    /// Whether a field such as `status: running` says that a job lives, if there is one.
    pub fn job_state(self) -> Option<bool> {
        let state = [self.last_line(), self.head]
            .into_iter()
            .find_map(|text| captured(&STATE, text).next())?;
        Some(is_live(state))
    }

    pub fn speaks_of_live_job(self) -> bool {
        self.is_brief() && is_live(self.head) && !self.shows_failure()
    }

    /// Such as the content of a status file.
    pub fn is_one_live_word(self) -> bool {
        self.head.len() <= 16 && is_live(self.head)
    }

    /// DSH's closing line for a background job that has run to its end.
    pub fn ends_a_job(self) -> bool {
        self.last_line().starts_with("[status: completed")
    }

    pub fn found_nothing(self) -> bool {
        self.is_brief() && is(&NOTHING_FOUND, self.first_line())
    }

    /// Nothing, `OK`, `active`, or a bare count of failures: many unrelated calls say that.
    pub fn is_generic(self) -> bool {
        self.is_brief() && {
            let mut lines = Self::own_lines(self.head);
            let first = lines.next();
            lines.next().is_none()
                && first.is_none_or(|line| is(&ACKNOWLEDGEMENT, line) || count_in(line).is_some())
        }
    }

    pub fn shows_crash(self) -> bool {
        self.anywhere(&CRASH)
    }

    pub fn shows_failure(self) -> bool {
        if self.shows_crash() || self.anywhere(&FAILURE) {
            return true;
        }
        // The last line that says either way decides.
        let verdict = self.closing_lines().find_map(|line| {
            is_complaint(line)
                .then_some(true)
                .or_else(|| is(&PASS, line).then_some(false))
        });
        verdict.unwrap_or_else(|| self.opens_with_complaint())
            || self.failure_count().is_some_and(|count| count > 0)
    }

    pub fn shows_pass(self) -> bool {
        self.closing_lines().any(|line| is(&PASS, line))
    }

    /// How many tests or errors a check reports, if it says.
    pub fn failure_count(self) -> Option<u32> {
        self.closing_lines().find_map(count_in)
    }

    /// The line that best says what went wrong.
    pub fn headline(self) -> &'a str {
        let find = |wanted: fn(&str) -> bool| {
            self.closing_lines()
                .find(|line| !line.starts_with("==") && wanted(line))
        };
        find(|line| is(&FAILURE, line))
            .or_else(|| find(is_complaint))
            // Node prints its error above a long stack.
            .or_else(|| Self::own_lines(self.head).find(|line| is_complaint(line)))
            .or_else(|| Self::own_lines(self.head).find(|line| *line != "[stderr]"))
            .unwrap_or_default()
    }
}

/// Whether an agent's harness wrote this line, and not the command.
pub(super) fn is_wrapping(line: &str) -> bool {
    is(&WRAPPING, line) || is(&EXIT_CODE, line)
}

fn is_live(text: &str) -> bool {
    is(&LIVE, text) && (!is(&OVER, text) || text.contains("not ") && !text.contains("not running"))
}

fn is_complaint(line: &str) -> bool {
    is(&COMPLAINT, line)
        && match count_in(line) {
            Some(count) => count > 0,
            None => {
                !is(&HARMLESS, line) && COMPLAINT.is_match(&NONE.replace_all(line.as_bytes(), b" "))
            }
        }
}

fn count_in(line: &str) -> Option<u32> {
    [&LABELLED_COUNT, &COUNT].into_iter().find_map(|pattern| {
        captured(pattern, line)
            .filter_map(|count| count.parse().ok())
            .reduce(u32::saturating_add)
    })
}
