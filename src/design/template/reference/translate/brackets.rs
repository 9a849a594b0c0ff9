//! The brackets, braces and commas of a formula: its calls, branches and cases.

use super::{NUMBER, Translator};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::design::template::reference::formula::{self, Function, ROOM};

/// What has begun and not yet ended.
pub enum Open {
    Bracket,
    Call {
        name: &'static str,
        function: Function,
        /// Where its values begin in the code.
        start: usize,
        commas: usize,
    },
    /// The word `not`, which reaches as far as it does in a condition.
    Not,
    /// What follows `if`, up to its brace.
    Test,
    /// What follows `switch`, up to its brace.
    Subject,
    Branch,
    Cases,
}

impl Translator<'_, '_> {
    pub(super) fn punctuation(&mut self, sign: char) -> Result<(), Diagnostic> {
        if sign == '(' {
            self.begin_value()?;
            self.begin("(", Open::Bracket);
            return Ok(());
        }
        self.end_nots();
        match (sign, self.open.pop()) {
            (')', Some(Open::Bracket)) if self.after_value => self.code.push(')'),
            (')', Some(Open::Call { name, function, start, commas })) if self.after_value || commas == 0 => {
                return self.end_call(name, function, start, commas + usize::from(self.after_value));
            }
            (',', Some(Open::Call { name, function, start, commas })) if self.after_value => {
                self.begin(",", Open::Call { name, function, start, commas: commas + 1 });
            }
            (',', Some(Open::Cases)) if self.after_value => return self.case(","),
            ('{', Some(Open::Subject)) if self.after_value => return self.case(") {"),
            ('{', Some(Open::Test)) if self.after_value => self.begin(") {", Open::Branch),
            ('{', outer) if self.code.ends_with("else ") => {
                self.open.extend(outer);
                self.begin("{", Open::Branch);
            }
            ('}', Some(Open::Branch | Open::Cases)) if self.after_value => self.code.push('}'),
            _ => {
                let fault = self.invalid(&format!("has {} where it does not belong", quoted(&sign.to_string())));
                return Err(match sign {
                    '&' => fault.hint("Join texts with +, and tests with &&."),
                    '?' => fault.hint("Write if(test, then, otherwise)."),
                    ',' | ';' => fault.hint("Write decimals with a point, and part a function's values with commas."),
                    _ => fault,
                });
            }
        }
        Ok(())
    }

    fn end_call(&mut self, name: &str, function: Function, start: usize, count: usize) -> Result<(), Diagnostic> {
        // `if (Cost > 3) { … }` was no call after all.
        if name == "if" && count == 1 {
            self.code.insert_str(start, "if holds((");
            self.code.push(')');
            self.open.push(Open::Test);
            return Ok(());
        }
        let (counts, values) = function.takes();
        if !counts.contains(&count) {
            let fault = self.invalid(&format!("gives {name} the wrong number of values"));
            return Err(fault.hint(format!("Write {name}({values}).")));
        }
        self.code.insert_str(start, &format!("{}({ROOM}, [", Function::symbol(name)));
        self.code.push_str("])");
        self.after_value = true;
        Ok(())
    }

    /// Writes `lead`, and reads a case of a `switch` up to its `=>`. Its labels become the texts that `key` gives.
    fn case(&mut self, lead: &str) -> Result<(), Diagnostic> {
        self.begin(lead, Open::Cases);
        // A comma may follow the last case.
        self.after_value = lead == "," && self.parser.rest.trim_start().starts_with('}');
        while !self.after_value {
            self.parser.rest = self.parser.rest.trim_start();
            let rest = self.parser.rest;
            let sign = usize::from(rest.starts_with('-'));
            let label = match NUMBER.find(&rest[sign..]) {
                Some(number) => {
                    self.parser.take(sign + number.len()).parse().ok().map(|number: f64| number.to_string())
                }
                None if rest.starts_with(['"', '\'']) => self.quoted_text()?.literal().map(str::to_lowercase),
                None => ["true", "false"].into_iter().find(|word| self.parser.skip(word)).map(str::to_owned),
            };
            match label {
                Some(label) => self.write(&format!("\"{}\"", formula::key(&label))),
                None if self.parser.skip("_") => self.write("_"),
                None if self.parser.skip("|") => self.write("|"),
                None if self.parser.skip("=>") => {
                    self.write("=>");
                    break;
                }
                None => {
                    let hint = "Write switch Kind { 'Unit' | 'Hero' => 2, 'Spell' => 1, _ => 0 }.";
                    return Err(self.invalid("has a case that is no number or text in quotes").hint(hint));
                }
            }
        }
        Ok(())
    }

    pub(super) fn end_nots(&mut self) {
        while self.open.pop_if(|open| matches!(open, Open::Not)).is_some() {
            self.code.push(')');
        }
    }

    pub(super) fn begin(&mut self, code: &str, open: Open) {
        self.write(code);
        self.open.push(open);
    }
}
