//! Splits a command line into simple commands. Nothing is expanded or run.

use std::mem;

/// What follows a simple command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Joint {
    /// `;`, a new line or the end.
    #[default]
    Then,
    And,
    Or,
    Pipe,
    Background,
}

/// A program with its arguments, quotes removed.
#[derive(Debug, Default)]
pub(super) struct Simple<'a> {
    pub words: Vec<String>,
    /// Files that output is redirected to.
    pub outputs: Vec<String>,
    pub heredoc: &'a str,
    pub joint: Joint,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Argument,
    Output,
    Input,
    HeredocEnd,
}

#[derive(Default)]
struct Lexer<'a> {
    rest: &'a str,
    done: Vec<Simple<'a>>,
    current: Simple<'a>,
    word: Option<String>,
    role: Role,
    /// Here-documents that start on the next line: whose, and the closing word.
    awaited: Vec<(usize, String)>,
}

/// Any text lexes: an unclosed quote or here-document runs to the end.
pub(super) fn split(line: &str) -> Vec<Simple<'_>> {
    let mut lexer = Lexer {
        rest: line,
        ..Lexer::default()
    };
    while let Some(c) = lexer.next() {
        lexer.accept(c);
    }
    lexer.end_command(Joint::Then);
    lexer.done
}

impl<'a> Lexer<'a> {
    fn accept(&mut self, c: char) {
        match c {
            ' ' | '\t' | '\r' => self.end_word(),
            '\n' => {
                self.end_command(Joint::Then);
                self.read_heredocs();
            }
            ';' | '(' | ')' => self.end_command(Joint::Then),
            '#' if self.word.is_none() => {
                self.until(&['\n']);
            }
            '&' if self.eat('&') => self.end_command(Joint::And),
            '&' if self.rest.starts_with('>') => self.end_word(),
            '&' => self.end_command(Joint::Background),
            '|' if self.eat('|') => self.end_command(Joint::Or),
            '|' => {
                self.eat('&');
                self.end_command(Joint::Pipe);
            }
            '<' | '>' => self.redirect(c),
            '\\' => match self.next() {
                Some('\n') | None => {}
                Some(escaped) => self.word.get_or_insert_default().push(escaped),
            },
            '\'' | '`' => {
                let text = self.until(&[c]);
                self.push(text);
                self.next();
            }
            '"' => self.double_quoted(),
            '$' if self.rest.starts_with('(') => self.substitution(),
            _ => self.word.get_or_insert_default().push(c),
        }
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next();
        self.rest = chars.as_str();
        c
    }

    fn eat(&mut self, c: char) -> bool {
        self.rest
            .strip_prefix(c)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn until(&mut self, stops: &[char]) -> &'a str {
        let (text, rest) = self
            .rest
            .split_at(self.rest.find(stops).unwrap_or(self.rest.len()));
        self.rest = rest;
        text
    }

    fn push(&mut self, text: &str) {
        self.word.get_or_insert_default().push_str(text);
    }

    fn double_quoted(&mut self) {
        loop {
            let text = self.until(&['"', '\\']);
            self.push(text);
            if self.next() != Some('\\') {
                return;
            }
            let escaped = self.next();
            if !matches!(escaped, Some('"' | '\\' | '$' | '`')) {
                self.push("\\");
            }
            self.word.get_or_insert_default().extend(escaped);
        }
    }

    /// `$(…)` stays inside its word.
    fn substitution(&mut self) {
        self.push("$");
        let mut depth = 0_usize;
        while let Some(c) = self.next() {
            self.word.get_or_insert_default().push(c);
            match c {
                '(' => depth += 1,
                ')' if depth == 1 => return,
                ')' => depth -= 1,
                _ => {}
            }
        }
    }

    fn redirect(&mut self, c: char) {
        // The 2 of `2>` is a descriptor, not an argument.
        self.word
            .take_if(|word| matches!(word.as_bytes(), [b'0'..=b'9']));
        self.end_word();
        let doubled = self.eat(c);
        self.role = match c {
            '>' if !self.eat('&') => Role::Output,
            '<' if doubled && !self.eat('<') => {
                self.eat('-');
                Role::HeredocEnd
            }
            _ => Role::Input,
        };
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match mem::take(&mut self.role) {
            Role::Argument => self.current.words.push(word),
            Role::Output => self.current.outputs.push(word),
            Role::Input => {}
            Role::HeredocEnd => self.awaited.push((self.done.len(), word)),
        }
    }

    fn end_command(&mut self, joint: Joint) {
        self.end_word();
        self.role = Role::Argument;
        if !(self.current.words.is_empty() && self.current.outputs.is_empty()) {
            self.current.joint = joint;
            self.done.push(mem::take(&mut self.current));
        } else if let Some(last) = self.done.last_mut()
            && joint != Joint::Then
        {
            // `(a) | b`: the operator belongs to the group that just closed.
            last.joint = joint;
        }
    }

    fn read_heredocs(&mut self) {
        for (owner, end) in mem::take(&mut self.awaited) {
            let (mut body, mut closing) = (0, 0);
            for line in self.rest.split_inclusive('\n') {
                if line.trim_ascii() == end {
                    closing = line.len();
                    break;
                }
                body += line.len();
            }
            if let Some(command) = self.done.get_mut(owner) {
                command.heredoc = &self.rest[..body];
            }
            self.rest = &self.rest[body + closing..];
        }
    }
}
