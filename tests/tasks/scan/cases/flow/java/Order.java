class Order {
    private final String customer;
    private String table = "orders";

    Order(String customer) { this.customer = customer; }

    String customer() { return customer; }
    String table() { return table; }
}
