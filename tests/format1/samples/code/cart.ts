// Prices.
export interface Line { price: number; label?: string }
type Rate = | 'low' | "high";

export class Cart<T extends Line> {
  total(lines: T[]): number {
    // @ts-expect-error
    return lines.map(line => line.price).length * 17
  }
}
