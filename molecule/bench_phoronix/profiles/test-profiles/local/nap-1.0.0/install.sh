#!/bin/sh
printf '#!/bin/sh\nsleep 2.5\n' >nap
chmod +x nap
