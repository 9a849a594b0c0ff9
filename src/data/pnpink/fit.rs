//! How an object is fitted to its placeholder: `~[border]MODE ANCHOR[dx dy]!^degrees|`.

use kurbo::{Affine, Rect, Size, Vec2};

use super::{enclosed, unsupported};
use crate::base::axes::Axes;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::{LONGEST_MM, Measure};

/// Millimetres plus a share of the placeholder's side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    mm: f64,
    share: f64,
}

impl Amount {
    /// Such as `2`, `50%`, `%`, `-%` or `25%+2`.
    pub fn parse(typed: &str) -> Option<Self> {
        let mut all = Self::default();
        let mut rest = typed;
        loop {
            let end = rest
                .char_indices()
                .skip(1)
                .find(|(_, sign)| matches!(sign, '+' | '-'))
                .map_or(rest.len(), |(at, _)| at);
            match rest[..end].strip_suffix('%') {
                Some(sign @ ("" | "+" | "-")) => all.share += if sign == "-" { -1.0 } else { 1.0 },
                Some(percent) => {
                    all.share += percent.parse::<f64>().ok().filter(|percent| percent.abs() <= LONGEST_MM)? / 100.0
                }
                None => all.mm += Measure::WithUnit(rest[..end].to_owned()).mm().ok()?,
            }
            rest = &rest[end..];
            if rest.is_empty() {
                return Some(all);
            }
        }
    }

    pub fn of(self, side_mm: f64) -> f64 {
        self.mm + self.share * side_mm
    }
}

/// A part that is not given is left to the column's default, and then to `i5`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fit {
    /// The width and height that the object is scaled to. A negative one mirrors it.
    room: Option<Axes<Amount>>,
    mode: Option<char>,
    /// Shares across and down.
    anchor: Option<Axes<f64>>,
    shift: Option<Axes<Amount>>,
    pub clip: Option<Clip>,
    degrees: Option<f64>,
    mirror: Option<Axes<bool>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clip {
    /// To the placeholder where it is.
    AfterShift,
    /// To the placeholder, which is shifted with the object.
    BeforeShift,
}

/// Where an object goes.
pub struct Placed {
    /// The box that it is stretched over, around the origin.
    pub rect: Rect,
    /// From there to the placeholder, without the shift.
    pub transform: Affine,
    pub shift: Vec2,
}

impl Fit {
    /// `typed` is all that follows the object.
    pub fn parse(typed: &str) -> Result<Self, Diagnostic> {
        let hint = "A fit is ~[border]MODE ANCHOR[dx dy]!^degrees|, as in ~[50%]m7[0 2]!. The modes are i, m, w, h, x, y, a and o.";
        Self::read(typed).ok_or_else(|| unsupported(typed, hint))
    }

    fn read(typed: &str) -> Option<Self> {
        let mut fit = Self::default();
        let mut rest = typed.strip_prefix('~').unwrap_or(typed);
        if let Some((border, after)) = enclosed(rest, '[', ']') {
            fit.room = Some(room(border)?);
            rest = after;
        }
        while let Some(letter) = rest.chars().next() {
            let mut after = &rest[letter.len_utf8()..];
            let was_given = match letter {
                'i' | 'm' | 'w' | 'h' | 'x' | 'y' | 'a' | 'o' => fit.mode.replace(letter).is_some(),
                'c' => fit.mode.replace('m').is_some(),
                '1'..='9' => {
                    // As on a numeric keypad, 1 is the bottom left.
                    let key = letter as u8 - b'1';
                    let anchor = Axes::new(f64::from(key % 3) / 2.0, 1.0 - f64::from(key / 3) / 2.0);
                    fit.anchor.replace(anchor).is_some()
                }
                '[' => {
                    let (shift, next) = enclosed(rest, '[', ']')?;
                    let amounts = amounts(shift).filter(|amounts| amounts.len() <= 2)?;
                    fit.clip = fit.clip.map(|_| Clip::BeforeShift);
                    after = next;
                    fit.shift.replace(Axes::new(*amounts.first()?, *amounts.last()?)).is_some()
                }
                '!' => fit.clip.replace(Clip::AfterShift).is_some(),
                '^' => {
                    let number = after
                        .trim_start_matches(|digit: char| digit.is_ascii_digit() || matches!(digit, '-' | '+' | '.'));
                    let typed = &after[..after.len() - number.len()];
                    let degrees = if typed.is_empty() {
                        90.0
                    } else {
                        typed.parse().ok().filter(|degrees: &f64| degrees.is_finite())?
                    };
                    fit.degrees = Some(fit.degrees.unwrap_or(0.0) + degrees);
                    after = number;
                    false
                }
                '|' => {
                    let down = after.starts_with('|');
                    after = &after[usize::from(down)..];
                    fit.mirror.replace(Axes::new(!down, down)).is_some()
                }
                _ => return None,
            };
            if was_given {
                return None;
            }
            rest = after;
        }
        Some(fit)
    }

    /// This fit, with the parts that it lacks taken from `default`.
    pub fn over(self, default: Self) -> Self {
        Self {
            room: self.room.or(default.room),
            mode: self.mode.or(default.mode),
            anchor: self.anchor.or(default.anchor),
            shift: self.shift.or(default.shift),
            clip: self.clip.or(default.clip),
            degrees: self.degrees.or(default.degrees),
            mirror: self.mirror.or(default.mirror),
        }
    }

    /// The border changes only the scale. A turned object is anchored by the box around it.
    pub fn place(&self, natural: Size, placeholder: Rect) -> Placed {
        let of_sides =
            |amounts: Axes<Amount>| Vec2::new(amounts.x.of(placeholder.width()), amounts.y.of(placeholder.height()));
        let room = self.room.map_or(placeholder.size().to_vec2(), of_sides);
        let filling = Axes::new(room.x.abs() / natural.width, room.y.abs() / natural.height);
        let scale = match self.mode.unwrap_or('i') {
            'm' => Axes::splat(filling.x.max(filling.y)),
            'w' => Axes::splat(filling.x),
            'h' => Axes::splat(filling.y),
            'x' => Axes::new(filling.x, 1.0),
            'y' => Axes::new(1.0, filling.y),
            'a' => filling,
            'o' => Axes::splat(1.0),
            _ => Axes::splat(filling.x.min(filling.y)),
        };
        let rect = Rect::from_center_size((0.0, 0.0), (natural.width * scale.x, natural.height * scale.y));

        // A negative side mirrors too, and two mirrors cancel.
        let mirror = self.mirror.unwrap_or_default();
        let sign = |mirrored: bool, side: f64| if mirrored == (side < 0.0) { 1.0 } else { -1.0 };
        let turn = Affine::rotate(self.degrees.unwrap_or(0.0).to_radians());
        let posed = turn * Affine::scale_non_uniform(sign(mirror.x, room.x), sign(mirror.y, room.y));

        let spare = placeholder.size() - posed.transform_rect_bbox(rect).size();
        let anchor = self.anchor.unwrap_or(Axes::splat(0.5));
        let centre = placeholder.center() + (spare.width * (anchor.x - 0.5), spare.height * (anchor.y - 0.5));
        Placed {
            rect,
            transform: posed.then_translate(centre.to_vec2()),
            shift: self.shift.map_or(Vec2::ZERO, of_sides),
        }
    }
}

pub fn amounts(typed: &str) -> Option<Vec<Amount>> {
    typed.split([' ', ',']).filter(|word| !word.is_empty()).map(Amount::parse).collect()
}

/// The size that a border leaves.
fn room(border: &str) -> Option<Axes<Amount>> {
    let whole = Amount { mm: 0.0, share: 1.0 };
    if let Some((width, height)) = border.split_once('x') {
        let side = |typed: &str| if typed.trim() == "?" { Some(whole) } else { Amount::parse(typed.trim()) };
        return Some(Axes::new(side(width)?, side(height)?));
    }
    let grown = |a: Amount, b: Amount| Amount { mm: a.mm + b.mm, share: 1.0 + a.share + b.share };
    // Among one or two values, a percentage is the size itself.
    let both = |amount: Amount| if amount.share != 0.0 && amount.mm == 0.0 { amount } else { grown(amount, amount) };
    match amounts(border)?[..] {
        [all] => Some(Axes::splat(both(all))),
        [down, across] => Some(Axes::new(both(across), both(down))),
        [top, across, bottom] => Some(Axes::new(grown(across, across), grown(top, bottom))),
        [top, right, bottom, left] => Some(Axes::new(grown(left, right), grown(top, bottom))),
        _ => None,
    }
}
