#include <stdio.h>
#include <stdlib.h>

static void paragraph(const char *text)
{
    printf("<p>%s</p>\n", text);
}

int main(void)
{
    const char *page = getenv("PATH_INFO");

    fputs("Status: 404 Not Found\r\nContent-Type: text/html; charset=utf-8\r\n\r\n", stdout);
    puts("<!doctype html><title>Gateway</title>");
    paragraph("This page is not available on your gateway:");
    paragraph(page != NULL ? page : "/");
    return 0;
}
