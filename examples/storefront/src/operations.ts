// The operations of the store's own API.
import { gql, type TypedDocumentNode } from "@apollo/client";

export interface Product {
  id: string;
  name: string;
  price: number;
  points: number;
}

export interface Order {
  id: string;
  product: Pick<Product, "id" | "name">;
  isReturned: boolean;
}

export const storeQuery: TypedDocumentNode<{ luckydayUrl: string; products: Product[]; orders: Order[] }> = gql`
  query Store {
    luckydayUrl
    products {
      id
      name
      price
      points
    }
    orders {
      id
      isReturned
      product {
        id
        name
      }
    }
  }
`;

export const placeOrderMutation: TypedDocumentNode<unknown, { orderId: string; productId: string }> = gql`
  mutation PlaceOrder($orderId: ID!, $productId: ID!) {
    placeOrder(orderId: $orderId, productId: $productId) {
      id
    }
  }
`;

export const returnOrderMutation: TypedDocumentNode<unknown, { orderId: string }> = gql`
  mutation ReturnOrder($orderId: ID!) {
    returnOrder(orderId: $orderId) {
      id
      isReturned
    }
  }
`;
