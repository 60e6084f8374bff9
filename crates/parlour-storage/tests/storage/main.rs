mod codes;
mod documents;
mod interleaving;
mod parsing;
mod results;
mod saves;
mod support;
