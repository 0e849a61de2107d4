package com.example.dashboard;

import jakarta.servlet.http.*;
import java.io.IOException;

public class LayoutServlet extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        String state = req.getParameter("state");
        if (state == null || state.length() > 8192) {
            resp.sendError(400);
            return;
        }
        try {
            resp.setIntHeader("X-Columns", LayoutCodec.columns(state).length);
        } catch (RuntimeException e) {
            resp.sendError(400);
        }
    }
}
