//! Reads a formula as a designer writes it, and writes the code that the engine compiles.

mod brackets;

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rhai::ParseErrorType;

use self::brackets::Open;
use super::formula::{self, Formula, Function, Operand};
use super::rename::Spelling;
use super::{Parser, Part, Pattern};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::expression::allow_length;
use crate::base::limits::within;

const EXAMPLE: &str = "Write it as {{= Wood + 2 * Stone}} or {{= if(Cost > 3, 'dear', 'cheap')}}.";

/// Each operator with the engine's sign for it, the longer ones first. `&` and `|` bind as `&&` and `||` do, but can be
/// given a meaning for cells.
const OPERATORS: [(&str, &str); 18] = [
    ("&&", "&"),
    ("||", "|"),
    ("==", "=="),
    ("!=", "!="),
    ("<>", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("**", "**"),
    ("^", "**"),
    ("=", "=="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("!", "!"),
];

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)^(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?").expect("the pattern is valid"));
/// With dots, it is a path into a prefab.
static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\$?\w+(\.\w+)*").expect("the pattern is valid"));

struct Translator<'p, 'a> {
    parser: &'p mut Parser<'a>,
    /// From its opening braces on.
    typed: &'a str,
    code: String,
    operands: Vec<Operand>,
    open: Vec<Open>,
    /// The last thing was a value, so an operator must follow.
    after_value: bool,
}

/// Whether `text` is a bare name that a formula would take for a column's.
pub(super) fn is_name(text: &str) -> bool {
    let is_whole = NAME.find(text).is_some_and(|name| name.len() == text.len());
    let words = ["true", "false", "if", "else", "switch", "not"];
    is_whole && !NUMBER.is_match(text) && !words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

impl Parser<'_> {
    /// Reads a formula whose opening is `opening` bytes long.
    pub(super) fn formula(&mut self, opening: usize) -> Result<Part, Diagnostic> {
        within(self.depth, "nesting", self.nesting, "references inside each other")?;
        self.depth += 1;
        let typed = self.rest;
        self.take(opening);
        let mut translator = Translator {
            parser: self,
            typed,
            code: String::new(),
            operands: Vec::new(),
            open: Vec::new(),
            after_value: false,
        };
        while !translator.is_at_end() {
            translator.token()?;
            translator.allow_length()?;
        }
        let tree = translator.compile()?;
        let operands = translator.operands;

        let mut filters = Vec::new();
        while self.skip("|") {
            let name = self.name(&["}}", "|"])?;
            filters.push(self.filter(&name)?);
        }
        self.skip("}}");
        self.depth -= 1;
        let typed = typed[..typed.len() - self.rest.len()].to_owned();
        Ok(Part::Formula(Box::new(Formula { typed, tree: Arc::new(tree), operands, filters })))
    }
}

impl Translator<'_, '_> {
    /// Whether its closing braces or its filters come next.
    fn is_at_end(&mut self) -> bool {
        self.parser.rest = self.parser.rest.trim_start();
        let rest = self.parser.rest;
        let in_braces = self.open.iter().any(|open| matches!(open, Open::Branch | Open::Cases));
        let is_filter = rest.starts_with('|') && !rest.starts_with("||");
        !in_braces && (rest.starts_with("}}") || is_filter)
    }

    fn allow_length(&self) -> Result<(), Diagnostic> {
        let bytes = self.typed.len() - self.parser.rest.len();
        allow_length(bytes).map_err(|limit| limit.hint("Work out a part of it in the sheet."))
    }

    fn compile(&mut self) -> Result<rhai::AST, Diagnostic> {
        self.end_nots();
        match self.open.last() {
            Some(Open::Test | Open::Subject) => return Err(self.invalid("has an if or a switch with no branches")),
            Some(_) => return Err(self.invalid("has a bracket that is not closed")),
            None if !self.after_value => return Err(self.invalid("lacks a value at its end")),
            None => {}
        }
        // A column by itself is asked for as a number, which makes a blank 0.
        if self.code.trim() == formula::variable(0) {
            self.code = format!("alone({})", self.code);
        }
        formula::compile(&self.code, self.operands.len()).map_err(|error| match error {
            ParseErrorType::ExprTooDeep => self.invalid("has too many parts").hint("Work out some in the sheet."),
            _ => self.invalid("cannot be read"),
        })
    }

    fn token(&mut self) -> Result<(), Diagnostic> {
        let rest = self.parser.rest;
        let Some(first) = rest.chars().next() else { return Err(self.invalid("is not closed with }}")) };
        if let Some(part) = self.parser.reference()? {
            self.operand(Operand::Reference(Pattern(vec![part])))
        } else if let Some(number) = NUMBER.find(rest) {
            let number = self.parser.take(number.len()).parse().ok().filter(|number: &f64| number.is_finite());
            self.operand(Operand::Number(number.ok_or_else(|| self.invalid("has a number that is too large"))?))
        } else if let Some(name) = NAME.find(rest) {
            self.word(name.len())
        } else if matches!(first, '"' | '\'') {
            let text = self.quoted_text()?;
            self.operand(Operand::Text(text))
        } else if let Some((typed, sign)) = OPERATORS.into_iter().find(|(typed, _)| rest.starts_with(typed)) {
            self.parser.take(typed.len());
            self.operator(typed, sign)
        } else {
            self.parser.take(first.len_utf8());
            self.punctuation(first)
        }
    }

    fn operand(&mut self, operand: Operand) -> Result<(), Diagnostic> {
        self.begin_value()?;
        self.write(&formula::variable(self.operands.len()));
        self.operands.push(operand);
        self.after_value = true;
        Ok(())
    }

    fn begin_value(&self) -> Result<(), Diagnostic> {
        let hint = "A name with spaces is written col('Hit points'). A unit goes after the braces: {{= 2 * Size}}%.";
        if self.after_value {
            Err(self.invalid("has two values with no operator between them").hint(hint))
        } else {
            Ok(())
        }
    }

    fn operator(&mut self, typed: &str, sign: &str) -> Result<(), Diagnostic> {
        let fits = match sign {
            "+" | "-" => true,
            "!" => !self.after_value,
            _ => self.after_value,
        };
        if !fits {
            return Err(self.invalid(&format!("has {} where it does not belong", quoted(typed))));
        }
        if matches!(sign, "&" | "|") {
            self.end_nots();
        }
        self.write(sign);
        Ok(())
    }

    /// A word of the language, a function, or else a column. So a column may be called `Or` or `Max`.
    fn word(&mut self, length: usize) -> Result<(), Diagnostic> {
        let start = self.parser.offset();
        let typed = self.parser.take(length);
        let after = self.parser.rest.trim_start();
        let is_called = after.starts_with('(');
        let leads_value = after.starts_with(|next: char| next.is_alphanumeric() || "(\"'{[$!".contains(next));
        match (typed.to_lowercase().as_str(), self.after_value) {
            ("and", true) => return self.operator(typed, "&"),
            ("or", true) => return self.operator(typed, "|"),
            ("else", true) => self.write("else"),
            ("true", _) => return self.operand(Operand::Truth(true)),
            ("false", _) => return self.operand(Operand::Truth(false)),
            ("not", false) if leads_value => self.begin("!(", Open::Not),
            ("if", false) if !is_called => self.begin("if holds(", Open::Test),
            ("switch", false) if typed == "switch" && leads_value => self.begin("switch key(", Open::Subject),
            (name, _) if is_called => {
                self.begin_value()?;
                self.parser.rest = &after[1..];
                return if name == "col" { self.column() } else { self.call(name) };
            }
            _ => {
                self.parser.note_name(start, typed, Spelling::Bare);
                return self.operand(cell(Pattern::text(typed)));
            }
        }
        Ok(())
    }

    /// What follows `col(`.
    fn column(&mut self) -> Result<(), Diagnostic> {
        self.parser.rest = self.parser.rest.trim_start();
        let start = self.parser.offset();
        let name = self.parser.rest.starts_with(['"', '\'']).then(|| self.quoted_text()).transpose()?;
        if let Some(name) = name.as_ref().and_then(Pattern::literal) {
            self.parser.note_name(start, name, Spelling::Quoted);
        }
        self.parser.rest = self.parser.rest.trim_start();
        match name.filter(|name| !name.0.is_empty() && self.parser.skip(")")) {
            Some(name) => self.operand(cell(name)),
            None => Err(self
                .invalid("does not give col one name in quotes")
                .hint("Write col('Hit points'), or col('Cost {{ListValue}}') for a name that varies.")),
        }
    }

    fn call(&mut self, typed: &str) -> Result<(), Diagnostic> {
        let Some((name, function)) = Function::all().find(|(name, _)| *name == typed) else {
            let known = Function::all().map(|(name, _)| name).chain(["col"]);
            return Err(self.invalid(&format!("has the unknown function {}", quoted(typed))).suggest(typed, known));
        };
        self.open.push(Open::Call { name, function, start: self.code.len(), commas: 0 });
        Ok(())
    }

    /// The text between two quotes, which may hold references.
    fn quoted_text(&mut self) -> Result<Pattern, Diagnostic> {
        let quote = self.parser.take(1);
        let mut text = Pattern::default();
        while !self.parser.skip(quote) {
            self.allow_length()?;
            if !self.parser.rest.contains(quote) {
                return Err(self.invalid("has a quote that is not closed"));
            }
            if self.parser.skip("\\") {
                // Any other backslash is left to the markup, as in `\n`.
                let escaped = [quote, "\\"].into_iter().find(|sign| self.parser.skip(sign));
                text.push_text(escaped.unwrap_or("\\"));
                continue;
            }
            for part in self.parser.until(&[quote, "\\"])?.0 {
                match part {
                    Part::Text(words) => text.push_text(&words),
                    reference => text.0.push(reference),
                }
            }
        }
        Ok(text)
    }

    /// Adds code, after which a value is due.
    fn write(&mut self, code: &str) {
        self.code.extend([" ", code, " "]);
        self.after_value = false;
    }

    fn invalid(&self, fault: &str) -> Diagnostic {
        Diagnostic::new(Code::ExpressionInvalid, format!("The formula {} {fault}.", quoted(self.typed))).hint(EXAMPLE)
    }
}

fn cell(column: Pattern) -> Operand {
    Operand::Reference(Pattern(vec![Part::Cell { column, semantic: false, fallback: None, filters: Vec::new() }]))
}
