//! Dice notation, by recursive descent.

use std::ops::RangeInclusive;

use super::{Fault, LARGEST, MOST_DICE, Operator, Pool, Reroll, Selection, Term};

const MOST_CHARACTERS: usize = 1_000;
const MOST_BRACKETS: usize = 32;
const MOST_SIDES: i64 = 1_000_000;
const EXAMPLE: &str = "Write dice as in 2d6+3, 4d6kh3, 1d6! or 5d10>=8.";

/// The formula's tree, and the first fault that lies in its numbers rather than its notation.
pub(super) fn parse(text: &str) -> Result<(Term, Option<Fault>), Fault> {
    let characters: Vec<char> = text.chars().take(MOST_CHARACTERS + 1).map(plain).collect();
    if characters.len() > MOST_CHARACTERS {
        let message = format!("The formula is longer than {MOST_CHARACTERS} characters");
        return Err(Fault::limit(MOST_CHARACTERS, message, "Shorten it."));
    }
    let mut parser = Parser { characters, at: 0, brackets: 0, dice: 0, unsound: None };
    let term = parser.sum()?;
    match parser.peek() {
        None => Ok((term, parser.unsound)),
        Some(_) => Err(parser.expected("An operator")),
    }
}

/// The notation's own spelling of a character that was pasted from a rule book.
fn plain(character: char) -> char {
    match character {
        '−' | '–' => '-',
        '×' => '*',
        '÷' => '/',
        other => other.to_ascii_lowercase(),
    }
}

struct Parser {
    characters: Vec<char>,
    at: usize,
    brackets: usize,
    dice: usize,
    unsound: Option<Fault>,
}

impl Parser {
    fn peek(&mut self) -> Option<char> {
        while self.characters.get(self.at).is_some_and(|character| character.is_whitespace()) {
            self.at += 1;
        }
        self.characters.get(self.at).copied()
    }

    fn take(&mut self, word: &str) -> bool {
        self.peek();
        let found = self.characters[self.at..].iter().copied().take(word.len()).eq(word.chars());
        self.at += if found { word.len() } else { 0 };
        found
    }

    fn expected(&mut self, what: &str) -> Fault {
        let found = self.peek().map_or("the end".to_owned(), |character| format!("{character:?}"));
        Fault::invalid(self.at, format!("{what} is needed instead of {found}"), EXAMPLE)
    }

    fn note(&mut self, fault: Fault) {
        self.unsound.get_or_insert(fault);
    }

    fn sum(&mut self) -> Result<Term, Fault> {
        self.chain(['+', '-'], |parser| parser.chain(['*', '/'], Self::signed))
    }

    fn chain(&mut self, symbols: [char; 2], operand: fn(&mut Self) -> Result<Term, Fault>) -> Result<Term, Fault> {
        let mut left = operand(self)?;
        while let Some(symbol) = self.peek().filter(|symbol| symbols.contains(symbol)) {
            let operator = Operator { symbol, at: self.at };
            self.at += 1;
            let right = operand(self)?;
            left = self.join(operator, left, right);
        }
        Ok(left)
    }

    /// Arithmetic without dice is done at once, so that it can give a count of dice or of sides.
    fn join(&mut self, operator: Operator, left: Term, right: Term) -> Term {
        let (&Term::Number(left), &Term::Number(right)) = (&left, &right) else {
            return Term::Binary(operator, left.into(), right.into());
        };
        Term::Number(operator.apply(left, right).map_err(|fault| self.note(fault)).unwrap_or(1))
    }

    fn signed(&mut self) -> Result<Term, Fault> {
        let at = self.at;
        let mut negative = false;
        while let Some(sign @ ('+' | '-')) = self.peek() {
            negative ^= sign == '-';
            self.at += 1;
        }
        let term = self.operand()?;
        Ok(if negative { self.join(Operator { symbol: '-', at }, Term::Number(0), term) } else { term })
    }

    fn operand(&mut self) -> Result<Term, Fault> {
        self.peek();
        let at = self.at;
        match (self.atom()?, self.take("d")) {
            (None, true) => self.pool(at, 1),
            (Some(count), true) => self.pool(at, fixed(&count, at)?),
            (Some(term), false) => Ok(term),
            (None, false) => Err(self.expected("A number or a die")),
        }
    }

    /// Digits, or a formula in brackets.
    fn atom(&mut self) -> Result<Option<Term>, Fault> {
        if self.take("(") {
            self.brackets += 1;
            if self.brackets > MOST_BRACKETS {
                let message = format!("Brackets are nested more than {MOST_BRACKETS} deep");
                return Err(Fault::limit(self.at - 1, message, "Use fewer brackets."));
            }
            let inner = self.sum()?;
            self.brackets -= 1;
            return if self.take(")") { Ok(Some(inner)) } else { Err(self.expected("A closing bracket")) };
        }
        let at = self.at;
        let digits: String = self.characters[at..].iter().take_while(|digit| digit.is_ascii_digit()).collect();
        self.at += digits.len();
        match digits.parse() {
            Ok(number) if number <= LARGEST => Ok(Some(Term::Number(number))),
            _ if digits.is_empty() => Ok(None),
            _ => Err(Fault::too_large(at)),
        }
    }

    fn number(&mut self) -> Result<Option<i64>, Fault> {
        let at = self.at;
        self.atom()?.map(|term| fixed(&term, at)).transpose()
    }

    fn pool(&mut self, at: usize, count: i64) -> Result<Term, Fault> {
        let count = self.amount(count, at);
        let faces = self.faces()?;
        let mut pool = Pool { at, count, faces, reroll: None, explodes: false, selections: vec![], successes: None };
        while self.modifier(&mut pool)? {}
        self.dice = self.dice.saturating_add(count);
        if self.dice > MOST_DICE || never_ends(&pool) {
            self.note(Fault::too_many_dice(at));
        }
        Ok(Term::Pool(pool.into()))
    }

    fn amount(&mut self, number: i64, at: usize) -> usize {
        if number < 0 {
            self.note(Fault::invalid(at, "A number of dice cannot be negative", "Use 0 or more."));
        }
        number.max(0).try_into().unwrap_or(usize::MAX)
    }

    fn faces(&mut self) -> Result<RangeInclusive<i64>, Fault> {
        if self.take("%") {
            return Ok(1..=100);
        }
        if self.take("f") {
            return Ok(-1..=1);
        }
        let at = self.at;
        let sides = self.number()?.ok_or_else(|| self.expected("A number of sides, % or F"))?;
        if !(1..=MOST_SIDES).contains(&sides) {
            self.note(Fault::invalid(at, format!("A die has from 1 to {MOST_SIDES} sides"), EXAMPLE));
        }
        Ok(1..=sides)
    }

    /// Reads one modifier into `pool`. False if none follows.
    fn modifier(&mut self, pool: &mut Pool) -> Result<bool, Fault> {
        use Selection::*;
        let next = self.peek();
        let at = self.at;
        let selections =
            [("kh", KeepHighest), ("kl", KeepLowest), ("k", KeepHighest), ("dh", DropHighest), ("dl", DropLowest)];
        let repeated = if let Some((_, selection)) = selections.into_iter().find(|(word, _)| self.take(word)) {
            let amount = self.number()?.unwrap_or(1);
            pool.selections.push((selection, self.amount(amount, at)));
            false
        } else if self.take("!") {
            std::mem::replace(&mut pool.explodes, true)
        } else if let Some(word) = ["ro", "rr"].into_iter().find(|word| self.take(word)) {
            let faces = match self.comparison()? {
                Some(faces) => faces,
                None => self.number()?.map_or(i64::MIN..=*pool.faces.start(), |face| face..=face),
            };
            pool.reroll.replace(Reroll { faces, once: word == "ro" }).is_some()
        } else if next == Some('r') {
            let hint = "Write ro to reroll once, or rr to reroll until the die is clear.";
            return Err(Fault::invalid(at, "A bare r means different things at different tables", hint));
        } else if let Some(faces) = self.comparison()? {
            pool.successes.replace(faces).is_some()
        } else {
            return Ok(false);
        };
        if repeated {
            Err(Fault::invalid(at, "These dice have this modifier already", "Remove one."))
        } else {
            Ok(true)
        }
    }

    /// The faces that `>=N`, `<=N` or `=N` picks.
    fn comparison(&mut self) -> Result<Option<RangeInclusive<i64>>, Fault> {
        let Some(symbol) = [">=", "<=", "="].into_iter().find(|symbol| self.take(symbol)) else {
            let Some(bare @ ('<' | '>')) = self.peek() else { return Ok(None) };
            let message = format!("A bare {bare} means different things at different tables");
            return Err(Fault::invalid(self.at, message, "Write >= or <=, which include the number."));
        };
        let sign = if self.take("-") { -1 } else { 1 };
        let face = sign * self.number()?.ok_or_else(|| self.expected("A number"))?;
        Ok(Some(match symbol {
            ">=" => face..=i64::MAX,
            "<=" => i64::MIN..=face,
            _ => face..=face,
        }))
    }
}

fn fixed(term: &Term, at: usize) -> Result<i64, Fault> {
    match term {
        Term::Number(number) => Ok(*number),
        _ => Err(Fault::invalid(at, "A plain number is needed instead of dice", "Throw these dice first.")),
    }
}

/// Whether every face leads to a further throw.
fn never_ends(pool: &Pool) -> bool {
    let lowest = *pool.faces.start();
    let highest = pool.faces.end() - i64::from(pool.explodes);
    let rerolled = |face| pool.reroll.as_ref().is_some_and(|reroll| !reroll.once && reroll.faces.contains(&face));
    highest < lowest || (rerolled(lowest) && rerolled(highest))
}
