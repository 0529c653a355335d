mod atlas;
mod graph;
mod paths;
