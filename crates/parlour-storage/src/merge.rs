//! Three-way merges, for implementing [`Document::merge`](crate::Document::merge).

/// Returns `local` if it differs from `base`, and otherwise `remote`.
pub fn merge_value<T: Clone + PartialEq>(base: &T, local: &T, remote: &T) -> T {
    if local == base { remote } else { local }.clone()
}

/// Applies the additions, changes and removals from `base` to `local` to the items of `remote`.
///
/// `get_key` identifies an item. An item that one side changed and the other removed is kept.
pub fn merge_list<T: Clone + PartialEq, K: PartialEq>(
    base: &[T],
    local: &[T],
    remote: &[T],
    get_key: impl Fn(&T) -> K,
) -> Vec<T> {
    let find_index =
        |items: &[T], item: &T| items.iter().position(|other| get_key(other) == get_key(item));
    let is_removed = |item: &T| base.contains(item) && find_index(local, item).is_none();
    let mut merged: Vec<T> = remote.iter().filter(|item| !is_removed(item)).cloned().collect();
    for item in local.iter().filter(|item| !base.contains(item)) {
        match find_index(&merged, item) {
            Some(index) => merged[index] = item.clone(),
            None => merged.push(item.clone()),
        }
    }
    merged
}
