// What it means for today's types to be compatible with a release's. types.test.ts has tsc apply these.

type Plain = string | number | boolean | null | undefined | Date;
type Callable = (...args: never[]) => unknown;
type KeyOfAny<T> = T extends unknown ? keyof T : never;
type ValueOfAny<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;

/** The paths of the fields and union members that are gone. Assignability misses these in an option. */
export type Lost<Old, New, Path extends string> = unknown extends New
  ? never
  : Old extends string
    ? Old extends New
      ? never
      : `${Path} = ${Old}`
    : Old extends Plain
      ? never
      : Old extends Promise<infer Value>
        ? Lost<Value, Awaited<New>, Path>
        : Old extends readonly (infer Item)[]
          ? Lost<Item, Extract<New, readonly unknown[]>[number], `${Path}[]`>
          : Old extends Callable
            ? LostInFunction<Old, Extract<New, Callable>, Path>
            : LostInObject<Old, New, Path>;

type LostInFunction<Old extends Callable, New extends Callable, Path extends string> =
  | Lost<ReturnType<Old>, ReturnType<New>, `${Path}()`>
  | LostInObject<Omit<Parameters<Old>, keyof []>, Parameters<New>, `${Path}.arguments`>;

type LostInObject<Old, New, Path extends string> = {
  [Key in keyof Old & string]-?: Key extends KeyOfAny<New>
    ? Lost<Old[Key], ValueOfAny<New, Key>, `${Path}.${Key}`>
    : `${Path}.${Key}`;
}[keyof Old & string];

/** Compiles only if nothing was lost, and otherwise has tsc print the paths. */
export type Nothing<Paths extends never> = Paths;

/** A released result, as a program must read it: a union of strings, such as the error codes, may gain a member. */
export type Result<T> = T extends string
  ? string
  : T extends Plain | Callable
    ? T
    : T extends Promise<infer Value>
      ? Promise<Result<Value>>
      : unknown extends T
        ? T
        : { [Key in keyof T]: Result<T[Key]> };

/** A released option, as a program gives it. What its callbacks are given is a result. */
export type Option<T> = T extends Plain
  ? T
  : T extends (...args: infer Given) => infer Returned
    ? (...args: { [Index in keyof Given]: Result<Given[Index]> }) => Returned
    : unknown extends T
      ? T
      : { [Key in keyof T]: Option<T[Key]> };

/** What today's function must be assignable to. */
export type Call<Released> = Released extends (...args: infer Given) => infer Returned
  ? (...args: { [Index in keyof Given]: Option<Given[Index]> }) => Result<Returned>
  : Released extends new (
        ...args: infer Given
      ) => infer Instance
    ? new (
        ...args: { [Index in keyof Given]: Option<Given[Index]> }
      ) => Result<Instance>
    : Result<Released>;

/** Compiles only if a `Given` can be used where a `Wanted` is. */
export type Fits<Given extends Wanted, Wanted> = Given;
