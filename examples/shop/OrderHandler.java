import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.sql.SQLException;

class OrderHandler implements HttpHandler {
    private final Orders orders;

    OrderHandler(Orders orders) {
        this.orders = orders;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String customer = exchange.getRequestURI().getQuery();
        try {
            if (orders.exist(customer)) orders.cancel(customer);
            exchange.sendResponseHeaders(204, -1);
        } catch (SQLException error) {
            exchange.sendResponseHeaders(500, -1);
        }
    }
}
