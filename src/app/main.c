#include "rv-application.h"
#include "rv-program.h"
#include "rv-still.h"

int main(int argc, char **argv)
{
    rv_program_init();
    rv_still_init();
    g_autoptr(RvApplication) application = rv_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
