package com.example.assay;

import jakarta.servlet.http.*;
import java.io.IOException;

public class ConversionServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        String amount = req.getParameter("grams");
        if (amount == null) {
            resp.sendError(400);
            return;
        }
        resp.setContentType("text/plain");
        try {
            resp.getWriter().print(toOunces(amount));
        } catch (RuntimeException e) {
            resp.sendError(400);
        }
    }

    private double toOunces(String grams) {
        return Double.parseDouble(grams) / 28.3495;
    }
}
