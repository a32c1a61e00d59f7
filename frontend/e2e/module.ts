import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** LEB128 that reads the same signed and unsigned, for numbers from 0. */
const number = (n: number): number[] => (n < 64 ? [n] : [(n & 0x7f) | 0x80, ...number(n >> 7)]);
const sized = (bytes: number[]) => [...number(bytes.length), ...bytes];
const text = (words: string) => sized([...Buffer.from(words)]);
const section = (id: number, ...items: number[][]) => [id, ...sized([items.length, ...items.flat()])];

const [i32, i64, func, i32Const, i64Const, end] = [0x7f, 0x7e, 0x60, 0x41, 0x42, 0x0b];

/** The smallest policy module: it keeps its one answer at address 0 and gives it to every question. */
export function moduleAnswering(answer: object) {
  const json = JSON.stringify(answer);
  const returning = (opcode: number, value: number) => sized([0, opcode, ...number(value), end]);
  return Buffer.from([
    ...Buffer.from("\0asm\x01\0\0\0"),
    ...section(1, [func, 1, i32, 1, i32], [func, 2, i32, i32, 1, i64]), // types
    ...section(3, [0], [1]), // the type of each function
    ...section(5, [0, 1]), // one page of memory
    ...section(7, [...text("memory"), 2, 0], [...text("alloc"), 0, 0], [...text("evaluate"), 0, 1]),
    ...section(10, returning(i32Const, 4096), returning(i64Const, Buffer.byteLength(json))),
    ...section(11, [0, i32Const, 0, end, ...text(json)]), // data
  ]);
}

/** Puts a file in place whole, and returns its path. */
export async function drop(folder: string, name: string, content: Buffer | string) {
  const path = join(folder, name);
  await mkdir(folder, { recursive: true });
  await writeFile(`${path}.part`, content);
  await rename(`${path}.part`, path);
  return path;
}
