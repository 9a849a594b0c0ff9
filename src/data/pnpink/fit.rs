//! How an object is fitted to its placeholder: `~[border]MODE ANCHOR[dx dy]!^degrees|`.

use kurbo::{Affine, Rect, Size, Vec2};

use super::{enclosed, unsupported};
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
        let (mut all, mut rest) = (Self::default(), typed);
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
    room: Option<[Amount; 2]>,
    mode: Option<char>,
    /// Shares across and down.
    anchor: Option<[f64; 2]>,
    shift: Option<[Amount; 2]>,
    pub clip: Option<Clip>,
    degrees: Option<f64>,
    mirror: Option<[bool; 2]>,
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
        let (mut fit, mut rest) = (Self::default(), typed.strip_prefix('~').unwrap_or(typed));
        if let Some((border, after)) = enclosed(rest, '[', ']') {
            (fit.room, rest) = (Some(room(border)?), after);
        }
        while let Some(letter) = rest.chars().next() {
            let mut after = &rest[letter.len_utf8()..];
            let was_given = match letter {
                'i' | 'm' | 'w' | 'h' | 'x' | 'y' | 'a' | 'o' => fit.mode.replace(letter).is_some(),
                'c' => fit.mode.replace('m').is_some(),
                '1'..='9' => {
                    let key = letter as u8 - b'1';
                    fit.anchor.replace([f64::from(key % 3) / 2.0, 1.0 - f64::from(key / 3) / 2.0]).is_some()
                }
                '[' => {
                    let (shift, next) = enclosed(rest, '[', ']')?;
                    let amounts = amounts(shift).filter(|amounts| amounts.len() <= 2)?;
                    (fit.clip, after) = (fit.clip.map(|_| Clip::BeforeShift), next);
                    fit.shift.replace([*amounts.first()?, *amounts.last()?]).is_some()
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
                    (fit.degrees, after) = (Some(fit.degrees.unwrap_or(0.0) + degrees), number);
                    false
                }
                '|' => {
                    let down = after.starts_with('|');
                    after = &after[usize::from(down)..];
                    fit.mirror.replace([!down, down]).is_some()
                }
                _ => return None,
            };
            rest = Some(after).filter(|_| !was_given)?;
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
            |[across, down]: [Amount; 2]| Vec2::new(across.of(placeholder.width()), down.of(placeholder.height()));
        let room = self.room.map_or(placeholder.size().to_vec2(), of_sides);
        let (across, down) = (room.x.abs() / natural.width, room.y.abs() / natural.height);
        let (scale_x, scale_y) = match self.mode.unwrap_or('i') {
            'm' => (across.max(down), across.max(down)),
            'w' => (across, across),
            'h' => (down, down),
            'x' => (across, 1.0),
            'y' => (1.0, down),
            'a' => (across, down),
            'o' => (1.0, 1.0),
            _ => (across.min(down), across.min(down)),
        };
        let rect = Rect::from_center_size((0.0, 0.0), (natural.width * scale_x, natural.height * scale_y));
        let [mirror_x, mirror_y] = self.mirror.unwrap_or_default();
        let sign = |mirrored: bool, side: f64| if mirrored == (side < 0.0) { 1.0 } else { -1.0 };
        let turn = Affine::rotate(self.degrees.unwrap_or(0.0).to_radians());
        let posed = turn * Affine::scale_non_uniform(sign(mirror_x, room.x), sign(mirror_y, room.y));
        let (spare, [x, y]) =
            (placeholder.size() - posed.transform_rect_bbox(rect).size(), self.anchor.unwrap_or([0.5; 2]));
        let centre = placeholder.center() + (spare.width * (x - 0.5), spare.height * (y - 0.5));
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
fn room(border: &str) -> Option<[Amount; 2]> {
    let whole = Amount { mm: 0.0, share: 1.0 };
    if let Some((width, height)) = border.split_once('x') {
        let side = |typed: &str| if typed.trim() == "?" { Some(whole) } else { Amount::parse(typed.trim()) };
        return Some([side(width)?, side(height)?]);
    }
    let grown = |a: Amount, b: Amount| Amount { mm: a.mm + b.mm, share: 1.0 + a.share + b.share };
    // Among one or two values, a percentage is the size itself.
    let both = |amount: Amount| if amount.share != 0.0 && amount.mm == 0.0 { amount } else { grown(amount, amount) };
    match amounts(border)?[..] {
        [all] => Some([both(all); 2]),
        [down, across] => Some([both(across), both(down)]),
        [top, across, bottom] => Some([grown(across, across), grown(top, bottom)]),
        [top, right, bottom, left] => Some([grown(left, right), grown(top, bottom)]),
        _ => None,
    }
}
