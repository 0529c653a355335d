//! Makes one look-up of several at one index, by setting their entries side by side in a word.
//!
//! In vector code a look-up in a large table costs as much as dozens of other operations.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::rewrite::{needed, rewrite};
use crate::exec;
use crate::ir::{Circuit, Graph, NodeId, Op, TableRef, Val, WORD_BITS, bits_for};

/// What a look-up costs at most, in other operations, and how many bytes of table add one to that.
const DEAREST_LOOKUP: usize = 30;
const BYTES_PER_OPERATION: usize = 40;
/// Taking a value out of the word.
const EXTRACTION: usize = 2;
/// Wider entries would push a longer table out of the cache.
const MOST_ENTRIES: usize = 1 << 14;

struct Column {
    lookup: NodeId,
    table: TableRef,
    bits: u32,
}

/// Gives whether it changed anything.
pub fn widen(circuit: &mut Circuit) -> bool {
    let mut by_index = BTreeMap::<_, Vec<_>>::new();
    for lookup in needed(circuit) {
        let node = circuit.graph.nodes[lookup as usize];
        let Op::Lookup(table, index) = node.op else { continue };
        let (length, bits) = (circuit.graph.tables.values(table).len(), bits_for(node.range.count()));
        if node.depth == 0
            && length <= MOST_ENTRIES
            && bits <= WORD_BITS as u32 / 2
            && cost(length, bits) > EXTRACTION
        {
            by_index.entry((index, length)).or_default().push(Column { lookup, table, bits });
        }
    }
    let mut fields = FxHashMap::default();
    for ((_, length), mut columns) in by_index {
        columns.sort_by_key(|column| column.bits);
        while !columns.is_empty() {
            let fitting = (1..=columns.len())
                .take_while(|&count| width(&columns[columns.len() - count..]) <= WORD_BITS as u32);
            let word = columns.split_off(columns.len() - fitting.count());
            let apart: usize = word.iter().map(|column| cost(length, column.bits)).sum();
            if cost(length, width(&word)) + EXTRACTION * word.len() < apart {
                let table = side_by_side(&mut circuit.graph, &word, length);
                fields.extend(
                    (0..word.len())
                        .map(|place| (word[place].lookup, (table, width(&word[..place]), word[place].bits))),
                );
            }
        }
    }
    rewrite(circuit, |graph, id, op| {
        let (&(table, offset, bits), Op::Lookup(_, index)) = (fields.get(&id)?, op) else { return None };
        let (word, range) = (graph.lookup(table, index), graph.range(Val::Node(id)));
        let word = graph.seal(word, graph.range(word));
        let field = graph.bit_field(word, i64::from(offset), bits);
        let value = graph.add(field, range.lo);
        Some(graph.narrow(value, range))
    });
    !fields.is_empty()
}

fn width(columns: &[Column]) -> u32 {
    columns.iter().map(|column| column.bits).sum()
}

fn cost(length: usize, bits: u32) -> usize {
    let (length, element_bytes) = (length.next_power_of_two(), bits.div_ceil(8).next_power_of_two() as usize);
    (length * element_bytes / BYTES_PER_OPERATION)
        .clamp(exec::least_lookup_cost(length, element_bytes), DEAREST_LOOKUP)
}

fn side_by_side(graph: &mut Graph, columns: &[Column], length: usize) -> TableRef {
    let mut words = vec![0; length];
    for column in columns.iter().rev() {
        let (least, values) =
            (graph.nodes[column.lookup as usize].range.lo, graph.tables.values(column.table));
        words
            .iter_mut()
            .zip(values.iter())
            .for_each(|(word, value)| *word = *word << column.bits | (value - least));
    }
    graph.tables.add(words)
}
