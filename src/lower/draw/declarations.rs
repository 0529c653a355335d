//! Works out the constants in the declarations of kinds, glyphs and `var`s.

use crate::diagnostic::Diagnostic;
use crate::ir::{Range, TRUE};
use crate::lower::value::Value;
use crate::lower::world::{Attribute, Codec, Glyph, KindInfo, Setup, Tile, TileId, VarInfo, WAYS};
use crate::lower::{Flow, Lowering, limits, outside_moves};
use crate::program::{Composite, Domain, Expr, Kind, KindId, StateVar};

pub fn declare(setup: &mut Setup) -> Result<(), Diagnostic> {
    let program = setup.program.clone();
    let mut lowering = Lowering::new(setup, None);
    let kinds = program.kinds.iter().enumerate().map(|(id, kind)| lowering.declare_kind(id, kind));
    let kinds = outside_moves(kinds.collect())?;
    let vars = outside_moves(program.vars.iter().map(|var| lowering.declare_var(var)).collect())?;
    (setup.kinds, setup.vars) = (kinds, vars);
    let tile_kinds = program.kinds.iter().enumerate().filter(|(_, kind)| !kind.is_piece);
    for (place, (id, kind)) in tile_kinds.enumerate() {
        if place == limits::TILE_KINDS {
            let message = format!("there are more than {place} kinds of tile, which is past the limit");
            return Err(Diagnostic::error(message).at(program.sources.place(kind.span), ""));
        }
        let info = &mut setup.kinds[id];
        (info.bit, info.first_tile) = (1 << place, setup.tiles.len() as TileId);
        setup.tiles.extend((0..info.alike_variant.len()).map(|variant| Some(Tile { kind: id, variant })));
    }
    for (id, kind) in program.kinds.iter().enumerate() {
        for (variant, &glyph) in kind.glyphs.iter().enumerate() {
            setup.legend.insert(glyph, meaning(setup, &[(id, variant)]));
        }
    }
    for composite in &program.composites {
        let parts = outside_moves(Lowering::new(setup, None).parts_of(composite))?;
        setup.legend.insert(composite.glyph, meaning(setup, &parts));
    }
    Ok(())
}

fn meaning(setup: &Setup, parts: &[(KindId, usize)]) -> Glyph {
    let (mut pieces, tiles): (Vec<_>, Vec<_>) =
        parts.iter().partition(|(kind, _)| setup.program.kinds[*kind].is_piece);
    pieces.sort_unstable();
    let tile = tiles
        .first()
        .map(|&(kind, variant): &(KindId, usize)| setup.kinds[kind].first_tile + variant as TileId);
    Glyph { tile: tile.unwrap_or(setup.ground()), pieces }
}

impl Lowering<'_> {
    fn declare_kind(&mut self, id: KindId, kind: &Kind) -> Flow<KindInfo> {
        let field = kind.glyph_field.as_ref().map(|(field, _)| *field);
        let codec = match &kind.glyph_field {
            Some((_, Some(list))) => self.listed_values(list, kind.glyphs.len())?,
            _ => Codec::Range(Range::new(0, kind.glyphs.len().max(1) as i64 - 1)),
        };
        let variants = 0..codec.count() as usize;
        let alike_variant = match &codec {
            _ if self.program.usage().matches(id) => variants.collect(),
            Codec::Listed(values) => {
                values.iter().map(|value| self.first_equal(values, value)).collect::<Flow<_>>()?
            }
            _ => variants.map(|variant| if field.is_some() { variant } else { 0 }).collect(),
        };
        let mut attributes = Vec::new();
        for declared in &kind.fields {
            attributes.push(Attribute {
                field: Some(declared.id),
                codec: self.codec(&declared.domain)?,
                initial: 0,
            });
        }
        let variant_attribute = if field.is_some() { 0 } else { attributes.len() };
        attributes.insert(variant_attribute, Attribute { field, codec, initial: 0 });
        let limit =
            kind.limit.as_ref().map(|limit| self.length(limit, "a `limit`", limits::PIECES)).transpose()?;
        Ok(KindInfo { attributes, variant_attribute, alike_variant, limit, ..KindInfo::default() })
    }

    fn listed_values(&mut self, list: &Expr, glyphs: usize) -> Flow<Codec> {
        let items = self.expr(list).and_then(|list| self.items(&list))?;
        let count = items.all.len();
        if count < glyphs.max(1) {
            return Err(self.error(format!("this list has {count} values, but there are {glyphs} glyphs")));
        }
        if count > limits::SORTED_LIST {
            return Err(self.past_limit(format!("this list has more than {} values", limits::SORTED_LIST)));
        }
        Ok(Codec::Listed(items.all.iter().map(|item| item.value.clone()).collect()))
    }

    fn first_equal(&mut self, values: &[Value], value: &Value) -> Flow<usize> {
        let mut place = 0;
        while self.equal(values[place].clone(), value.clone())? != TRUE {
            place += 1;
        }
        Ok(place)
    }

    fn codec(&mut self, domain: &Domain) -> Flow<Codec> {
        Ok(match domain {
            Domain::Bool => Codec::Bool,
            Domain::Dir => Codec::Listed(WAYS.map(|way| Value::Dir(way.into())).into()),
            Domain::Range(lo, hi) => {
                let (lo, hi) = (self.int(lo)?, self.int(hi)?);
                let (lo, hi) = (self.constant(lo), self.constant(hi));
                if lo > hi {
                    return Err(self.error(format!("{lo}..{hi} has no values")));
                }
                Codec::Range(Range::new(lo, hi))
            }
        })
    }

    fn length(&mut self, length: &Expr, what: &str, most: usize) -> Flow<usize> {
        match self.int(length).map(|length| self.constant(length))? {
            length if length < 0 => Err(self.error(format!("{what} cannot be {length}"))),
            length if length > most as i64 => {
                Err(self.past_limit(format!("{what} of {length} is more than {most}")))
            }
            length => Ok(length as usize),
        }
    }

    fn declare_var(&mut self, var: &StateVar) -> Flow<VarInfo> {
        let length =
            var.length.as_ref().map(|length| self.length(length, "an array's length", limits::ARRAY));
        Ok(VarInfo { length: length.transpose()?.unwrap_or(1), codec: self.codec(&var.domain)? })
    }

    fn parts_of(&mut self, composite: &Composite) -> Flow<Vec<(KindId, usize)>> {
        let parts = composite.parts.iter().map(|part| {
            let (kind, value) = self.kind_with_value(part)?;
            self.variant(kind, value).map(|variant| (kind, self.constant(variant) as usize))
        });
        parts.collect()
    }
}
