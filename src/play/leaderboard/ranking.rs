//! A sorted list that finds an item by place, and a place by item, in logarithmic time.
//!
//! It is a B-tree whose branches count their items. The caller supplies the order with each call,
//! so items can be small and break their ties by names that are kept elsewhere.

use std::ops::Range;

/// The most items in a leaf, and children in a branch.
const WIDTH: usize = if cfg!(test) { 8 } else { 64 };

#[derive(Debug)]
pub enum Ranking<T> {
    Leaf(Vec<T>),
    Branch(Vec<Child<T>>),
}

/// A subtree, never empty.
#[derive(Debug)]
pub struct Child<T> {
    last: T,
    len: usize,
    tree: Ranking<T>,
}

impl<T: Copy> Child<T> {
    fn new(tree: Ranking<T>) -> Self {
        Self { last: tree.last().expect("a child is never empty"), len: tree.len(), tree }
    }
}

impl<T> Default for Ranking<T> {
    fn default() -> Self {
        Self::Leaf(Vec::new())
    }
}

/// Every `before` below is true for a first part of the list, and false for the rest.
impl<T: Copy> Ranking<T> {
    pub fn from_sorted(items: &[T]) -> Self {
        let mut level: Vec<_> = items.chunks(WIDTH).map(|leaf| Self::Leaf(leaf.to_vec())).collect();
        while level.len() > 1 {
            let mut children = level.into_iter().map(Child::new).peekable();
            level = Vec::new();
            while children.peek().is_some() {
                level.push(Self::Branch(children.by_ref().take(WIDTH).collect()));
            }
        }
        level.pop().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Leaf(items) => items.len(),
            Self::Branch(children) => children.iter().map(|child| child.len).sum(),
        }
    }

    /// How many items are `before`.
    pub fn count(&self, before: &impl Fn(&T) -> bool) -> usize {
        match self {
            Self::Leaf(items) => items.partition_point(before),
            Self::Branch(children) => {
                let whole = children.partition_point(|child| before(&child.last));
                let part = children.get(whole).map_or(0, |child| child.tree.count(before));
                children[..whole].iter().map(|child| child.len).sum::<usize>() + part
            }
        }
    }

    /// Appends the items at `places`, as far as there are any.
    pub fn copy(&self, mut places: Range<usize>, into: &mut Vec<T>) {
        match self {
            Self::Leaf(items) => into.extend(items.iter().take(places.end).skip(places.start)),
            Self::Branch(children) => {
                for child in children {
                    if places.is_empty() {
                        break;
                    }
                    if places.start < child.len {
                        child.tree.copy(places.clone(), into);
                    }
                    places = places.start.saturating_sub(child.len)
                        ..places.end.saturating_sub(child.len);
                }
            }
        }
    }

    /// Puts `item` right after those that are `before`.
    pub fn insert(&mut self, item: T, before: &impl Fn(&T) -> bool) {
        if let Some(right) = self.insert_or_split(item, before) {
            let left = std::mem::take(self);
            *self = Self::Branch(vec![Child::new(left), Child::new(right)]);
        }
    }

    /// Takes out the first item that is not `before`.
    pub fn remove(&mut self, before: &impl Fn(&T) -> bool) {
        self.remove_below(before);
        while let Self::Branch(children) = self
            && children.len() <= 1
        {
            *self = children.pop().map(|only| only.tree).unwrap_or_default();
        }
    }

    fn insert_or_split(&mut self, item: T, before: &impl Fn(&T) -> bool) -> Option<Self> {
        match self {
            Self::Leaf(items) => {
                insert_within_width(items, items.partition_point(before), item).map(Self::Leaf)
            }
            Self::Branch(children) => {
                let at = children[..children.len() - 1].partition_point(|c| before(&c.last));
                let child = &mut children[at];
                let right = child.tree.insert_or_split(item, before).map(Child::new);
                child.len = child.len + 1 - right.as_ref().map_or(0, |right| right.len);
                child.last = child.tree.last()?;
                insert_within_width(children, at + 1, right?).map(Self::Branch)
            }
        }
    }

    fn remove_below(&mut self, before: &impl Fn(&T) -> bool) -> Option<T> {
        match self {
            Self::Leaf(items) => {
                let at = items.partition_point(before);
                (at < items.len()).then(|| items.remove(at))
            }
            Self::Branch(children) => {
                let at = children.partition_point(|child| before(&child.last));
                let child = children.get_mut(at)?;
                let item = child.tree.remove_below(before)?;
                child.len -= 1;
                match child.tree.last() {
                    Some(last) => child.last = last,
                    None => drop(children.remove(at)),
                }
                merge_if_sparse(children, at + 1);
                merge_if_sparse(children, at);
                Some(item)
            }
        }
    }

    fn last(&self) -> Option<T> {
        match self {
            Self::Leaf(items) => items.last().copied(),
            Self::Branch(children) => children.last().map(|child| child.last),
        }
    }
}

/// Inserts into a node. If it was full, its upper half is split off and returned.
fn insert_within_width<E>(node: &mut Vec<E>, at: usize, entry: E) -> Option<Vec<E>> {
    let mut upper = (node.len() == WIDTH).then(|| node.split_off(WIDTH / 2));
    match &mut upper {
        Some(upper) if at > node.len() => upper.insert(at - node.len(), entry),
        _ => node.insert(at, entry),
    }
    upper
}

/// Joins the child at `right` to its left neighbour if both are nearly empty. Players climb, so
/// without this they would leave a trail of thin nodes.
fn merge_if_sparse<T: Copy>(children: &mut Vec<Child<T>>, right: usize) {
    let Some([a, b]) = children.get_mut(right.saturating_sub(1)..=right) else { return };
    match (&mut a.tree, &mut b.tree) {
        (Ranking::Leaf(a), Ranking::Leaf(b)) if a.len() + b.len() <= WIDTH / 2 => a.append(b),
        (Ranking::Branch(a), Ranking::Branch(b)) if a.len() + b.len() <= WIDTH / 2 => a.append(b),
        _ => return,
    }
    (a.last, a.len) = (b.last, a.len + b.len);
    children.remove(right);
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn it_matches_a_sorted_vector_as_it_grows_and_empties() {
        let mut rng = StdRng::seed_from_u64(2);
        let mut model: Vec<u32> = (0..300).map(|n| n * 3).collect();
        let mut tree = Ranking::from_sorted(&model);
        for step in 0..6000 {
            let value = rng.random_range(0..1000);
            let before = |item: &u32| *item < value;
            let at = model.partition_point(before);
            assert_eq!(tree.count(&before), at);
            if rng.random_bool(if step < 2000 { 0.7 } else { 0.2 }) {
                model.insert(at, value);
                tree.insert(value, &before);
            } else {
                model.drain(at..model.len().min(at + 1));
                tree.remove(&before);
            }
            let mut window = Vec::new();
            tree.copy(at..at + 20, &mut window);
            assert_eq!(window, model[at..model.len().min(at + 20)]);
            assert_eq!(tree.len(), model.len());
        }
    }
}
