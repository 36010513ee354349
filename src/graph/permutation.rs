//! Symmetries as the engines see them.

use std::collections::BTreeSet;

use super::{Vertex, sorted};

/// A permutation of a graph's vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permutation(Box<[Vertex]>);

impl FromIterator<Vertex> for Permutation {
    /// From the image of each vertex in turn.
    fn from_iter<Images: IntoIterator<Item = Vertex>>(images: Images) -> Self {
        Self(images.into_iter().collect())
    }
}

impl Permutation {
    /// The image of a vertex. A hub, which comes after them all, is fixed.
    #[inline]
    pub fn apply(&self, vertex: Vertex) -> Vertex {
        self.0.get(vertex as usize).copied().unwrap_or(vertex)
    }

    /// The image of an edge, or of a path's two ends.
    pub fn apply_to_pair(&self, pair: [Vertex; 2]) -> [Vertex; 2] {
        sorted(pair.map(|vertex| self.apply(vertex)))
    }

    /// The images of `vertex` under its powers, `vertex` first.
    pub fn cycle(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        std::iter::successors(Some(vertex), move |&at| Some(self.apply(at)).filter(|&next| next != vertex))
    }
}

/// The least set that has the `seeds`, and the `images` of each of its members.
pub fn orbit<T: Ord + Copy, Images: IntoIterator<Item = T>>(
    seeds: impl IntoIterator<Item = T>,
    images: impl Fn(T) -> Images,
) -> BTreeSet<T> {
    let (mut orbit, mut reached) = (BTreeSet::new(), Vec::from_iter(seeds));
    while let Some(member) = reached.pop() {
        if orbit.insert(member) {
            reached.extend(images(member));
        }
    }
    orbit
}
