package com.example.teller;

import jakarta.servlet.http.*;
import java.io.IOException;

public class BranchServlet extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        HttpSession session = req.getSession(false);
        String branch = req.getParameter("branch");
        if (session == null || branch == null) {
            resp.sendError(HttpServletResponse.SC_BAD_REQUEST);
            return;
        }
        session.setAttribute("authorisedBranch", branch);
        resp.sendRedirect("/till");
    }
}
