// Prices.
export class Cart {
  total(price: number) {
    return (
      <p className='total'>
        Net: {price * 17}
      </p>
    );
  }
}
