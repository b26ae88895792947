// Package cart has the prices.
package cart

import (
	"fmt"
	"os"
)

const Rate = 0.20

type Cart struct{ prices []int }

//go:noinline
func (c *Cart) total() string {
	return fmt.Sprint((len(c.prices) * 17), `net`, os.Args, []int{1, 0xFF,})
}
