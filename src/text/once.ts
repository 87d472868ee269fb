/** Calls `compute` once for each key. */
export function onceEach<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

export function onceOnly<T>(compute: () => T): () => T {
  const get = onceEach(compute);
  return () => get("");
}
